import picomatch from "picomatch";
import { CAPABILITIES, isCapabilityName, type Capability } from "../effects/capabilities";
import type { Place } from "../effects/effect";
import { PART } from "../effects/parts";
import type { Permission } from "../intent/permission";
import { highestRisk, RISK_LEVELS, riskExceeds, type RiskRating } from "../risk";
import { describePermission } from "./describe";
import { clip } from "./prose";
import { ratePath, type Finding } from "./rate-path";

const NAMES_PRODUCTION = /(?<![a-z])(?:prod|production|prd)(?![a-z])/i;
const IN_PRODUCTION: Finding = { level: "high", because: "affects live systems" };
const WITHIN_PROFILE: Finding = { level: "low", because: "is everyday development" };

/** Patterns that are cheap to match. Any other is taken to match every capability. */
const SIMPLE_GLOB = /^[\w.,{}?*-]{1,100}$/;
const MAX_WILDCARDS = 4;
/** The worst come first, and the permissions themselves are shown in full. */
const MAX_REASONS = 12;

/**
 * The risk of an intent, which is that of its worst permission. Permissions may come from an untrusted caller,
 * so whatever cannot be bounded is rated as the worst that it could mean, and no condition lowers a rating.
 */
export function ratePermissions(permissions: readonly Permission[], place: Place): RiskRating {
  const findings = permissions
    .map((permission) => ({ permission, ...ratePermission(permission, place) }))
    .filter(({ level }) => level !== "low")
    .sort(worstFirst);
  if (findings.length === 0) {
    return { level: "low", reasons: ["It asks for nothing beyond everyday development in the workspace."] };
  }
  // Several permissions often come from the same words; the worst of them speaks for the rest.
  const reasons = new Map<string, string>();
  for (const { permission, because } of findings) {
    const description = clip(describePermission(permission), 200);
    const { quote } = permission;
    const subject = quote ? `“${clip(quote, 160)}” asks` : "It asks";
    const wish = description.charAt(0).toLowerCase() + description.slice(1);
    const key = quote ?? description;
    if (!reasons.has(key)) reasons.set(key, `${subject} to ${wish}, which ${because}.`);
  }
  return {
    level: highestRisk(findings.map(({ level }) => level)),
    reasons: [...reasons.values()].slice(0, MAX_REASONS),
  };
}

function worstFirst(a: Finding, b: Finding): number {
  return RISK_LEVELS.indexOf(b.level) - RISK_LEVELS.indexOf(a.level);
}

function ratePermission({ resource, actions, scope, conditions }: Permission, place: Place): Finding {
  const inProduction =
    conditions?.environment === "production" ||
    (conditions?.targets ?? []).some(
      (target) => NAMES_PRODUCTION.test(target) && !target.startsWith(PART.file("")),
    );

  const findings = scope.flatMap((entry): Finding[] => {
    if (resource === "process") return rateCapabilities(entry, inProduction);
    const finding =
      resource === "filesystem"
        ? ratePath(entry, actions, place)
        : resource === "network"
          ? rateHost(entry, actions)
          : rateTool(entry);
    // A file of the workspace is no part of production, whatever it is called.
    const isOwnFile = resource === "filesystem" && finding.level === "low";
    return NAMES_PRODUCTION.test(entry) && !isOwnFile ? [finding, IN_PRODUCTION] : [finding];
  });
  if (inProduction) findings.push(IN_PRODUCTION);
  return findings.reduce(
    (worst, next) => (riskExceeds(next.level, worst.level) ? next : worst),
    WITHIN_PROFILE,
  );
}

function rateCapabilities(pattern: string, inProduction: boolean): Finding[] {
  const matched = capabilitiesMatching(pattern);
  if (matched.length === 0) return [{ level: "high", because: "is no capability that Remit knows" }];
  return matched.map(({ risk, riskInProduction }) => {
    const level = inProduction ? riskInProduction : risk;
    if (risk === "critical") return { level, because: "removes a safeguard" };
    if (level === "critical") return { level, because: "would lose live data for good" };
    if (inProduction) return IN_PRODUCTION;
    return { level, because: level === "high" ? "cannot be undone" : "goes beyond everyday development" };
  });
}

function capabilitiesMatching(pattern: string): Capability[] {
  if (isCapabilityName(pattern)) return [CAPABILITIES[pattern]];
  const isSimple =
    SIMPLE_GLOB.test(pattern) && !pattern.includes("..") && pattern.split(/[*{]/).length <= MAX_WILDCARDS + 1;
  if (!isSimple) return /^[\w -]*$/.test(pattern) ? [] : Object.values(CAPABILITIES);
  const matches = picomatch(pattern, { dot: true, nocase: true });
  return Object.entries(CAPABILITIES)
    .filter(([name]) => matches(name) || name.startsWith(`${pattern}.`))
    .map(([, capability]) => capability);
}

/** Even reading is more than the profile, since a named host may be private or be sent credentials. */
function rateHost(host: string, actions: Permission["actions"]): Finding {
  if (actions.every((action) => action === "read")) {
    return { level: "medium", because: "goes beyond reading public pages" };
  }
  const isBounded = /^[\w.:-]+$/.test(host) || /^\*{1,2}\.[\w-]+\.[\w.-]+$/.test(host);
  return isBounded
    ? { level: "medium", because: "sends data off this machine" }
    : { level: "high", because: "could send data anywhere" };
}

function rateTool(tool: string): Finding {
  return /^[\w.-]+(?:\/[\w.*-]+)?$/.test(tool)
    ? { level: "medium", because: "can make changes outside the workspace" }
    : { level: "high", because: "could match the tools of any server" };
}
