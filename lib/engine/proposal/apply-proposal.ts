import { applyClaim } from "../capture/apply-claim";
import { clip } from "../capture/prose";
import { ratePermissions } from "../capture/rate-permissions";
import type { Place } from "../effects/effect";
import type { ConstraintRule } from "../intent/constraint";
import type { Permission } from "../intent/permission";
import { structureClaimSchema, type StructuredIntent } from "../intent/structured-intent";
import type { Proposal } from "./proposal";

const MIN_QUOTE_CHARS = 2;

const fold = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, " ")
    .trim();
const sentence = (text: string | null): string | undefined => clip(text?.trim() ?? "") || undefined;

function permissionsIn({ operations, outsidePaths }: Proposal): (Permission & { quote: string })[] {
  return [
    ...operations.map(({ quote, capability, environment }): Permission & { quote: string } => ({
      resource: "process",
      actions: ["execute"],
      scope: [capability],
      ...(environment && { conditions: { environment } }),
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
  return limit === "only"
    ? { type: "only_paths", paths }
    : { type: "protect_paths", paths, access: ["write", "delete"] };
}

function rulesIn({ forbiddenOperations, fileLimits }: Proposal): { quote: string; rule: ConstraintRule }[] {
  return [
    ...forbiddenOperations.map(({ quote, capabilities, environment }) => ({
      quote,
      rule: { type: "forbid_capabilities", capabilities, ...(environment && { environment }) } as const,
    })),
    ...fileLimits.map((limit) => ({ quote: limit.quote, rule: toFileRule(limit) })),
  ];
}

/**
 * Lays a model's proposal over what the rules captured, trusting it no more than an agent's claim: it drops
 * nothing and lowers no risk. An item counts only if it quotes `ownWords`. Gives nothing if it breaks a limit.
 */
export function applyProposal(
  captured: StructuredIntent,
  proposal: Proposal,
  { model, ownWords, place }: { model: string; ownWords: string; place: Place },
): StructuredIntent | undefined {
  const said = fold(ownWords);
  const wasSaid = ({ quote }: { quote: string }): boolean =>
    fold(quote).length >= MIN_QUOTE_CHARS && said.includes(fold(quote));

  const { data: claim } = structureClaimSchema.safeParse({
    what: sentence(proposal.what),
    why: sentence(proposal.why),
    deliverables: proposal.deliverables.flatMap((each) => sentence(each) ?? []),
    permissions: permissionsIn(proposal)
      .filter(wasSaid)
      .map((permission) => ({ ...permission, quote: sentence(permission.quote), proposedBy: model })),
    constraints: rulesIn(proposal)
      .filter(wasSaid)
      .map(({ quote, rule }) => ({ description: sentence(quote), rule })),
  });
  if (!claim) return undefined;
  // The profile covers the rest already, and no person should be asked about it.
  const permissions = claim.permissions?.filter((each) => ratePermissions([each], place).level !== "low");
  return applyClaim(captured, { ...claim, permissions }, { from: "model", place });
}
