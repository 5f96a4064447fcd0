import type { Action } from "../action";
import type { Effect } from "../effects/effect";
import type { WorldModel } from "../world-model/world-model";
import type { Facts, JudgedAgent, JudgedIntent } from "./judgement";

/** Matchers are cached by the identity of `constraints`, `grants` and `worldModel`: never change one in place. */
export interface JudgeInput {
  action: Action;
  effects: readonly Effect[];
  intent: JudgedIntent;
  agent: JudgedAgent;
  worldModel: WorldModel;
  facts: Facts;
  /** Evaluates every invariant in full. The verdict is the same, which tests and the benchmark use it to show. */
  withoutShortcut?: boolean;
}
