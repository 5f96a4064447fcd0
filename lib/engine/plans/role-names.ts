// Apart from the schemas, since the panel's pages must not load zod: it tries `eval`, which their policy forbids.
import type { RiskLevel } from "../risk";

export const AGENT_ROLES = ["architect", "engineer", "verifier", "coordinator"] as const;
export type AgentRole = (typeof AGENT_ROLES)[number];

/** Each completes "This would …". Every role may also read. Names are stored: never rename one. */
export const POWERS = {
  propose: "propose a plan",
  approve_design: "pass a plan's design",
  apply: "apply a change",
  report_drift: "report on the work as its verifier",
  certify: "certify the work",
  release: "release a plan to run",
  cancel: "cancel a plan",
} as const;
export type Power = keyof typeof POWERS;

export const SHAPES = ["single", "loop", "coordinated"] as const;
export type Shape = (typeof SHAPES)[number];

export const SUGGESTED_SHAPE: Record<RiskLevel, Shape> = {
  low: "single",
  medium: "loop",
  high: "coordinated",
  critical: "coordinated",
};

export const SHAPE_WORDS: Record<Shape, string> = {
  single: "one agent",
  loop: "an architect, an engineer and a verifier",
  coordinated: "an architect, an engineer, a verifier and a coordinator",
};
