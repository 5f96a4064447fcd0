// Browsers load this file, so nothing that it imports may need Node.
import { CAPABILITIES, isCapabilityName } from "../effects/capabilities";
import type { Constraint, ConstraintRule } from "../intent/constraint";
import type { Permission } from "../intent/permission";
import { capitalise, listInWords } from "./prose";

type Verbs = Record<Permission["actions"][number], string>;

const FILE_VERBS: Verbs = { read: "read", write: "write to", execute: "run", delete: "delete" };
const HOST_VERBS: Verbs = {
  read: "read from",
  write: "send data to",
  execute: "call",
  delete: "delete data at",
};

/** What a permission allows, in full: "Deploy in production", "Write to ~/.zshrc". */
export function describePermission(permission: Permission): string {
  const { environment, targets, riskLevel, timeWindow, requiresApproval, exact } =
    permission.conditions ?? {};
  return capitalise(
    [
      describeAccess(permission),
      environment && ` in ${environment}`,
      targets?.length && ` (only ${listInWords(targets, "and")})`,
      exact && " (nothing below it)",
      riskLevel && `, up to ${riskLevel} risk`,
      timeWindow === "business_hours" && ", during business hours",
      requiresApproval && ", asking each time",
    ]
      .filter(Boolean)
      .join(""),
  );
}

function describeAccess({ resource, actions, scope }: Permission): string {
  const using = (verbs: Verbs): string =>
    listInWords([...new Set(actions.map((action) => verbs[action]))], "and");
  switch (resource) {
    case "filesystem":
      return `${using(FILE_VERBS)} ${listInWords(scope.map(namePath), "and")}`;
    case "network":
      return `${using(HOST_VERBS)} ${listInWords(scope.map(nameHost), "and")}`;
    case "process":
      return scope.map(nameCapability).join("; ");
    case "api":
      return `use the MCP ${scope.length === 1 ? "tool" : "tools"} ${listInWords(scope, "and")}`;
  }
}

/** What a rule enforces: "No writes or deletes under migrations/". */
export function describeConstraintRule(rule: ConstraintRule): string {
  switch (rule.type) {
    case "protect_paths": {
      const accesses = rule.access.map((access) => `${access}s`);
      const exception = rule.except ? `, except ${listInWords(rule.except.map(locate), "or")}` : "";
      return `No ${listInWords(accesses, "or")} ${listInWords(rule.paths.map(locate), "or")}${exception}`;
    }
    case "only_paths":
      return `Changes only ${listInWords(rule.paths.map(locate), "or")}`;
    case "read_only":
      return "No changes of any kind";
    case "forbid_capabilities": {
      const where = rule.environment ? `In ${rule.environment}, may` : "May";
      const addsPackages = rule.capabilities[0] === "package.install" && rule.targets?.includes("*");
      const what = addsPackages ? "add a dependency" : rule.capabilities.map(nameCapability).join(", nor ");
      const only = rule.targets && !addsPackages ? ` (${listInWords(rule.targets, "or")})` : "";
      const exception = rule.exceptTargets ? `, except ${listInWords(rule.exceptTargets, "and")}` : "";
      return `${where} not ${what}${only}${exception}`;
    }
    case "forbid_hosts":
      return `No contact with ${listInWords(rule.hosts.map(nameHost), "or")}`;
    case "note":
      return "Shown to the agent, but not enforced";
  }
}

const MAX_LIFTED_CHARS = 80;

/** A follow-up of just these words takes a request's constraint back. */
export function liftingWords({ description }: Constraint): string {
  return `Lift “${description
    .replace(/["“”„«»`]/g, "")
    .slice(0, MAX_LIFTED_CHARS)
    .trim()}”`;
}

function nameCapability(name: string): string {
  if (isCapabilityName(name)) return CAPABILITIES[name].phrase;
  if (name === "git.*") return "use git to change or fetch anything";
  return /^\*+$/.test(name) ? "do anything" : `do anything that matches ${name}`;
}

function nameHost(host: string): string {
  return /^\*+$/.test(host) ? "any host" : host;
}

function namePath(path: string): string {
  return path === "." || path === "**" ? "anything in the workspace" : path;
}

/** A last segment with no dot or wildcard, and not named like `Makefile`, is taken for a folder. */
function locate(path: string): string {
  if (path === "." || path === "**") return "in the workspace";
  const shown = path.replace(/^\*\*\//, "").replace(/\/\*\*$/, "/");
  if (shown.endsWith("/")) return `under ${shown}`;
  const name = shown.slice(shown.lastIndexOf("/") + 1);
  return /[.*]|^[A-Z]/.test(name) ? `to ${shown}` : `under ${shown}/`;
}
