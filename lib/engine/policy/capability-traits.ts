import {
  CAPABILITIES,
  isCapabilityName,
  type Capability,
  type CapabilityName,
} from "../effects/capabilities";
import type { CapabilityEffect } from "../effects/effect";

/** A name from another release is neither trusted nor refused outright. */
const UNFAMILIAR: Capability = { phrase: "", risk: "medium", riskInProduction: "high", reversible: false };

const READING: ReadonlySet<string> = new Set<CapabilityName>([
  "git.fetch",
  "forge.read",
  "database.read",
  "infrastructure.read",
  "mcp.read",
  "secret.read",
]);

const HARMLESS_REMIT_COMMAND =
  /^(help|version|check|explain|--help|-h|--version|-V|audit verify|world-model check)$/;

export function traitsOf(name: string): Capability {
  return isCapabilityName(name) ? CAPABILITIES[name] : UNFAMILIAR;
}

export function onlyReads(name: string): boolean {
  return READING.has(name);
}

/** Subcommands that work offline and change nothing. */
export function isHarmlessRemitCommand({ name, target }: CapabilityEffect): boolean {
  return name === "remit.control" && target !== undefined && HARMLESS_REMIT_COMMAND.test(target);
}
