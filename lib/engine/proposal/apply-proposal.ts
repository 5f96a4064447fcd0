import { applyClaim } from "../capture/apply-claim";
import { clip } from "../capture/prose";
import { ratePermissions } from "../capture/rate-permissions";
import type { Environment, Place } from "../effects/effect";
import type { ConstraintRule } from "../intent/constraint";
import type { Permission } from "../intent/permission";
import { structureClaimSchema, type StructuredIntent } from "../intent/structured-intent";
import type { Proposal } from "./proposal";

/** Whole words between spaces. In scripts that have no spaces, each character counts as a word. */
function fold(text: string): string {
  const spaced = text
    .normalize("NFKC")
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ");
  return ` ${spaced.toLowerCase()} `.replace(/[\s\p{P}]+/gu, " ");
}

const sentence = (text: string | null): string | undefined => clip(text?.trim() ?? "") || undefined;

function limitsOf(
  environment: Environment | null,
  targets: string[],
): { environment?: Environment; targets?: string[] } {
  return { ...(environment && { environment }), ...(targets.length > 0 && { targets }) };
}

function permissionsIn({ operations, outsidePaths }: Proposal): (Permission & { quote: string })[] {
  return [
    ...operations.map(({ quote, capability, targets, environment }): Permission & { quote: string } => ({
      resource: "process",
      actions: ["execute"],
      scope: [capability],
      conditions: limitsOf(environment, targets),
      quote,
    })),
    ...outsidePaths.map(({ quote, paths, access }): Permission & { quote: string } => ({
      resource: "filesystem",
      actions: access === "write" ? ["read", "write"] : [access],
      scope: paths,
      quote,
    })),
  ];
}

function toFileRule({ limit, paths }: Proposal["fileLimits"][number]): ConstraintRule {
  if (limit === "read_only") return { type: "read_only" };
  if (limit === "only") return { type: "only_paths", paths };
  const atAnyDepth = paths.map((path) => (/^[^/~]+\/?$/.test(path) ? `**/${path}` : path));
  return { type: "protect_paths", paths: atAnyDepth, access: ["write", "delete"] };
}

function rulesIn({ forbiddenOperations, fileLimits }: Proposal): { quote: string; rule: ConstraintRule }[] {
  return [
    ...forbiddenOperations.map(({ quote, capabilities, targets, environment }) => ({
      quote,
      rule: { type: "forbid_capabilities", capabilities, ...limitsOf(environment, targets) } as const,
    })),
    ...fileLimits.map((limit) => ({ quote: limit.quote, rule: toFileRule(limit) })),
  ];
}

/** Where both have read the same thing, the rules' reading stands: the model's could only be broader. */
function isNewPermission({ permissions }: StructuredIntent, { scope, conditions }: Permission): boolean {
  return !permissions.some(
    (known) =>
      known.scope.some((entry) => scope.includes(entry)) &&
      (conditions?.environment ?? known.conditions?.environment) === known.conditions?.environment,
  );
}

function isNewConstraint({ constraints }: StructuredIntent, quote: string): boolean {
  const read = constraints.flatMap(({ rule, description }) =>
    rule.type === "note" ? [] : fold(description),
  );
  return !read.some((words) => words.includes(fold(quote)) || fold(quote).includes(words));
}

/**
 * Lays a model's proposal over what the rules captured, trusting it no more than an agent's claim: it drops
 * nothing and lowers no risk. `failure` completes a sentence about the model.
 */
export function applyProposal(
  captured: StructuredIntent,
  proposal: Proposal,
  { model, ownWords, place }: { model: string; ownWords: string; place: Place },
): { structured: StructuredIntent } | { failure: string } {
  const said = fold(ownWords);
  const [asked, rules] = [permissionsIn(proposal), rulesIn(proposal)];
  const quotes = [...asked, ...rules].map(({ quote }) => fold(quote));
  if (quotes.some((quote) => quote === " " || !said.includes(quote))) {
    return { failure: "quoted words that the request does not contain" };
  }

  const { data: claim } = structureClaimSchema.safeParse({
    what: sentence(proposal.what),
    why: sentence(proposal.why),
    deliverables: proposal.deliverables.flatMap((each) => sentence(each) ?? []),
    permissions: asked
      .filter((permission) => isNewPermission(captured, permission))
      .map((permission) => ({ ...permission, quote: sentence(permission.quote), proposedBy: model })),
    constraints: rules
      .filter(({ quote }) => isNewConstraint(captured, quote))
      .map(({ quote, rule }) => ({ description: sentence(quote), rule })),
  });
  if (!claim) return { failure: "gave an answer that breaks a limit" };
  // The profile covers the rest already, and no person should be asked about it.
  const permissions = claim.permissions?.filter((each) => ratePermissions([each], place).level !== "low");
  return { structured: applyClaim(captured, { ...claim, permissions }, { from: "model", place }) };
}
