import { z } from "zod";
import type { Constraint } from "../intent/constraint";
import type { RiskLevel } from "../risk";
import { identifierSchema } from "../text";
import { AGENT_ROLES, SHAPES, SUGGESTED_SHAPE, type AgentRole, type Power, type Shape } from "./role-names";

export * from "./role-names";

export const agentRoleSchema = z.enum(AGENT_ROLES);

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

/** What bounds the sandbox of a role that may change nothing. */
export const ONLY_READS: Constraint = {
  description: "Its role only reads",
  rule: { type: "read_only" },
  origin: "approver",
};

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

export const shapeSchema = z.enum(SHAPES);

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
