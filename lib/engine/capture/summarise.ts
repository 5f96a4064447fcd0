import type { Behavior } from "../intent/structured-intent";

export function activityOfSentence(sentence: string): Behavior["activity"] {
  void sentence;
  return "other";
}
