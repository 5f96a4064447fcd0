import { z } from "zod";
import type { RiskLevel } from "../risk";
import { identifierSchema } from "../text";

export const AGENT_ROLES = ["architect", "engineer", "verifier", "coordinator"] as const;
export const agentRoleSchema = z.enum(AGENT_ROLES);
export type AgentRole = z.infer<typeof agentRoleSchema>;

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

const POWERS_OF: Record<AgentRole, readonly Power[]> = {
  architect: ["propose", "approve_design"],
  engineer: ["propose", "apply"],
  verifier: ["report_drift", "certify"],
  coordinator: ["release", "cancel"],
};

export function hasPower(role: AgentRole | "none", power: Power): boolean {
  return role !== "none" && POWERS_OF[role].includes(power);
}

export function rolesWith(power: Power): AgentRole[] {
  return AGENT_ROLES.filter((role) => hasPower(role, power));
}

/** The agent in each role, by id. */
export const rolesSchema = z
  .strictObject({
    architect: identifierSchema,
    engineer: identifierSchema,
    verifier: identifierSchema,
    coordinator: identifierSchema.optional(),
  })
  .refine((roles) => {
    const named = AGENT_ROLES.flatMap((role) => roles[role] ?? []);
    return new Set(named).size === named.length;
  }, "must name a different agent for each role");
export type Roles = z.infer<typeof rolesSchema>;

export function roleOf(roles: Roles, agentId: string): AgentRole | undefined {
  return AGENT_ROLES.find((role) => roles[role] === agentId);
}

export const SHAPES = ["single", "loop", "coordinated"] as const;
export const shapeSchema = z.enum(SHAPES);
export type Shape = z.infer<typeof shapeSchema>;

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

export function shapeOf(roles: Roles | undefined): Shape {
  if (!roles) return "single";
  return roles.coordinator === undefined ? "loop" : "coordinated";
}

export function fallsShort(shape: Shape, needed: Shape): boolean {
  return SHAPES.indexOf(shape) < SHAPES.indexOf(needed);
}

/** A low risk that requires roles takes the loop, since its suggestion has none. */
export function requiredShape(risks: readonly RiskLevel[], risk: RiskLevel): Shape {
  if (!risks.includes(risk)) return "single";
  return risk === "low" ? "loop" : SUGGESTED_SHAPE[risk];
}
