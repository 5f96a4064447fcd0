import { describe, expect, it } from "vitest";
import { worldModelJsonSchema } from "../schema/document";
import { complete } from "./complete";

const labels = (before: string): string[] =>
  complete(before, worldModelJsonSchema()).options.map(({ label }) => label);
const RULE = "invariants:\n  - id: INV-100\n    # a note: here\n\n    enforce:\n      ";

describe("complete", () => {
  it.each([
    ["inv", "invariants"],
    ["invariants:\n- id: A\n- ", "description"],
    ["invariants:\n  - id: A\n    evi", "evidence_required"],
    [`${RULE}when: x\n      dec`, "decision"],
    [`${RULE}decision: `, "ask"],
    ["approvals:\n  low: { quorum: 1, mode: ", "automatic"],
    ["approvals:\n  low: { quorum: 1, ", "separate_duties"],
    ["profiles:\n  mine:\n    permissions:\n      - actions: [read, ", "write"],
    [`${RULE}when: eff`, "effects"],
    [`${RULE}when: effects.`, "exists"],
    [`${RULE}when: |-\n        effects.exists(x,\n          x.`, "touches"],
    [`${RULE}when: effects.exists(e, e.host.`, "like"],
    [`${RULE}when: 'effects.exists(e, e.name == "git.`, "git.push"],
    [`${RULE}when: effects.exists(e, e.access in ["read", "`, "delete"],
    [`${RULE}when: intent.structured.riskLevel == `, "high"],
  ])("after %j offers %s", (before, label) => expect(labels(before)).toContain(label));

  it.each([
    "# inv",
    "invariants:\n  - description: the ",
    `${RULE}when: effects.exists(e, e.touches("e.`,
    "constructor:\n  ",
    `${RULE}when: constructor.`,
  ])("offers nothing after %j", (before) => expect(labels(before)).toEqual([]));

  it("replaces the whole of a capability's name", () => {
    expect(complete(`${RULE}when: effects.exists(e, e.name == "git.pu`, worldModelJsonSchema()).typed).toBe(
      "git.pu",
    );
  });
});
