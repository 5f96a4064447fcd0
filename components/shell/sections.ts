import { can, type PermissionName } from "@/lib/engine/access/permissions";
import type { Actor } from "@/lib/features/use-case/actor";

const SECTIONS = [
  { href: "/", label: "Overview", permission: "account:read" },
  { href: "/approvals", label: "Approvals", permission: "approval:read" },
  { href: "/intents", label: "Intents", permission: "intent:read" },
  { href: "/plans", label: "Plans", permission: "intent:read" },
  { href: "/runbooks", label: "Runbooks", permission: "runbook:read" },
  { href: "/runs", label: "Runs", permission: "intent:read" },
  { href: "/anomalies", label: "Anomalies", permission: "anomaly:read" },
  { href: "/sessions", label: "Sessions", permission: "gateway:read" },
  { href: "/agents", label: "Agents", permission: "agent:read" },
  { href: "/mcp-servers", label: "MCP servers", permission: "agent:read" },
  { href: "/world-model", label: "World model", permission: "world-model:read" },
  { href: "/workspaces", label: "Workspaces", permission: "workspace:read" },
  { href: "/teams", label: "Teams", permission: "team:read" },
  { href: "/people", label: "People", permission: "user:read" },
  { href: "/notifications", label: "Notifications", permission: "notification:read" },
  { href: "/audit", label: "Audit log", permission: "audit:read" },
] as const satisfies { href: string; label: string; permission: PermissionName }[];

export type Section = (typeof SECTIONS)[number];

export function sectionsFor(role: Actor["role"]): Section[] {
  return SECTIONS.filter(({ permission }) => can(role, permission));
}
