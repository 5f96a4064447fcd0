import { z } from "zod";
import { membersOf, textOf } from "../../engine/gateway/loose";
import { align, DIFFERENCES, type Comparable } from "../../engine/replay/align";
import { REMIT, roleOf } from "../../engine/replay/attributes";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import type { Span } from "../../engine/replay/span";
import { identifierSchema } from "../../engine/text";
import { canonicalJson, sha256 } from "../../platform/hashing";
import type { Services } from "../services";
import { query } from "../use-case/use-case";
import { runAsSpans, type KeyedSpan } from "./run-as-spans";
import { findRun, runSchema, viewRun, type Run } from "./runs";

const WINDOW = 100;
/** How many equal steps are shown before the first difference. */
const LEAD_IN = 5;

const sideSchema = z.object({ key: z.string(), name: z.string(), outcome: z.string() });
type Side = z.infer<typeof sideSchema> & Comparable;

const DECIDED = new Map<unknown, string>([
  ["allow", "allowed"],
  ["ask", "held"],
  ["deny", "denied"],
]);

function outcomeOf({ attributes = {}, status }: Span, contentBytes: unknown): string {
  const decision = DECIDED.get(attributes[REMIT.decision]);
  const exitCode = attributes[REMIT.exitCode];
  // Most senders set no status unless something failed.
  const ended =
    status === "error" ? "failed" : decision === undefined || status === "ok" ? "succeeded" : undefined;
  return [
    attributes[REMIT.wasHeld] === true && decision !== "held" && "held",
    decision,
    ended,
    typeof exitCode === "number" && exitCode !== 0 && `exit code ${exitCode}`,
    typeof contentBytes === "number" && `${contentBytes} B`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Two runs in different folders do the same if their calls differ only by that folder. */
function toSide({ key, span }: KeyedSpan, { workspace }: Run): Side {
  const { name, attributes = {} } = span;
  const action = membersOf(attributes[REMIT.action]);
  const { contentBytes, ...parameters } = membersOf(action.parameters);
  const made = textOf(action.type)
    ? [action.type, parameters]
    : [name, attributes["gen_ai.tool.call.arguments"] ?? null];
  const folder = JSON.stringify(`${workspace}/`).slice(1, -1);
  const call = canonicalJson(made)
    .replaceAll(folder, "")
    .replaceAll(`"${folder.slice(0, -1)}"`, '"."');
  return { key, name, outcome: outcomeOf(span, contentBytes), call: sha256(call) };
}

async function sidesOf(services: Services, run: Run, onlyActions: boolean): Promise<Side[]> {
  const sides: Side[] = [];
  for await (const page of runAsSpans(services, run, { onlyActions }))
    sides.push(...page.flatMap((each) => (roleOf(each.span) === "note" ? [] : toSide(each, run))));
  return sides;
}

/** Lines two runs up step by step. Without a cursor, the page is the one on which they first part. */
export const compareRuns = query({
  permission: "intent:read",
  input: z.object({
    id: identifierSchema,
    with: identifierSchema,
    cursor: z.coerce.number().int().min(0).optional(),
    limit: z.coerce.number().int().min(1).max(REPLAY_LIMITS.stepsPerWindow).default(WINDOW),
  }),
  output: z.object({
    left: runSchema,
    right: runSchema,
    /** Actions if both runs have any, since when a model is called varies between runs that do the same. */
    compared: z.enum(["actions", "steps"]),
    /** Counted from 0, like `index`. Null for two runs that are alike. */
    firstDivergence: z.number().nullable(),
    differing: z.number(),
    total: z.number(),
    items: z.array(
      z.object({
        index: z.number(),
        difference: z.enum(DIFFERENCES),
        left: sideSchema.optional(),
        right: sideSchema.optional(),
      }),
    ),
    nextCursor: z.string().nullable(),
    previousCursor: z.string().nullable(),
  }),
  async read({ services, agents, input }) {
    const { db } = services;
    const [left, right] = [await findRun(db, agents, input.id), await findRun(db, agents, input.with)];
    const both = async (onlyActions: boolean): Promise<[Side[], Side[]]> => [
      await sidesOf(services, left, onlyActions),
      await sidesOf(services, right, onlyActions),
    ];
    const actions = await both(true);
    const byActions = actions.every((sides) => sides.length > 0);
    const pairs = align(...(byActions ? actions : await both(false)));

    const first = pairs.findIndex(({ difference }) => difference !== "same");
    const { limit, cursor: offset = Math.max(0, first - Math.min(LEAD_IN, limit - 1)) } = input;
    return {
      left: await viewRun(db, left),
      right: await viewRun(db, right),
      compared: byActions ? "actions" : "steps",
      firstDivergence: first < 0 ? null : first,
      differing: pairs.filter(({ difference }) => difference !== "same").length,
      total: pairs.length,
      items: pairs.slice(offset, offset + limit).map((pair, index) => ({
        index: offset + index,
        difference: pair.difference,
        left: pair.left && sideSchema.parse(pair.left),
        right: pair.right && sideSchema.parse(pair.right),
      })),
      nextCursor: offset + limit < pairs.length ? String(offset + limit) : null,
      previousCursor: offset > 0 ? String(Math.max(0, offset - limit)) : null,
    } as const;
  },
});
