import { z } from "zod";
import { can } from "../../engine/access/permissions";
import { membersOf } from "../../engine/gateway/loose";
import { LIMITS } from "../../engine/limits";
import { REMIT } from "../../engine/replay/attributes";
import type { Span } from "../../engine/replay/span";
import { toResourceSpans } from "../../engine/replay/to-otlp";
import { identifierSchema } from "../../engine/text";
import type { Db } from "../../platform/database/client";
import { RemitError } from "../../platform/errors";
import { VERSION } from "../../platform/package-root";
import { query } from "../use-case/use-case";
import { downloadSchema } from "./download";
import { runAsSpans, type KeyedSpan } from "./run-as-spans";
import { writeRunFile } from "./run-file";
import { findRun, type About, type Run } from "./runs";
import { ROOT_ID, traceIdOf } from "./step-as-span";

const formatSchema = z.enum(["jsonl", "otlp", "check"]);
export type ExportFormat = z.infer<typeof formatSchema>;

const JSON_LINES = "application/jsonl";

async function* withoutKeys(pages: AsyncIterable<KeyedSpan[]>): AsyncGenerator<Span[]> {
  for await (const page of pages) yield page.map(({ span }) => span);
}

async function* jsonList(
  opening: string,
  pages: AsyncIterable<object[]>,
  closing: string,
): AsyncGenerator<string> {
  let separator = "";
  yield opening;
  for await (const page of pages) {
    if (page.length === 0) continue;
    yield separator + page.map((item) => JSON.stringify(item)).join(",");
    separator = ",";
  }
  yield `${closing}\n`;
}

/** An intent's follow-ups are part of what it was asked. */
async function aboutOf(db: Db, { id, name, task, workspace, home }: Run): Promise<About> {
  const followUps = await db.intentRevision.findMany({
    where: { intentId: id, kind: "follow_up" },
    select: { rawInput: true },
    orderBy: { number: "asc" },
  });
  const whole = task && [task, ...followUps.map(({ rawInput }) => rawInput)].join("\n\n");
  return { name, task: whole?.slice(0, LIMITS.rawInputChars), workspace, home };
}

/** Other tools want one root for a trace, so the log's steps get one, which comes last as it would from an SDK. */
async function* otlpGroups(run: Run, pages: AsyncIterable<Span[]>): AsyncGenerator<object[]> {
  const ours = { resource: { "service.name": "remit" }, scope: { name: "remit", version: VERSION } };
  let end = run.createdAt;
  function underRoot(span: Span): Span {
    if (span.attributes?.[REMIT.source] !== "log") return span;
    if (span.end && span.end > end) end = span.end;
    return { parentSpanId: ROOT_ID, ...ours, ...span };
  }
  for await (const page of pages) yield toResourceSpans(page.map(underRoot));
  if (!run.intent) return;
  const { agent, session } = run.intent;
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": agent.name,
    "gen_ai.conversation.id": session.name ?? undefined,
    "remit.intent.ref": run.ref,
    "remit.intent.what": run.name,
  };
  const root = { traceId: traceIdOf(run.id), spanId: ROOT_ID, name: `invoke_agent ${agent.name}` };
  yield toResourceSpans([{ ...root, start: run.createdAt, end, attributes, ...ours }]);
}

/** Checks and compensations are the server's own actions, which no agent asked for. A plan's steps were asked for. */
const ASKED_FOR: unknown[] = [undefined, "copy", "step"];

function recordedCall({ attributes = {}, spanId }: Span): object[] {
  const action = membersOf(attributes[REMIT.action]);
  if (action.type === undefined || !ASKED_FOR.includes(attributes[REMIT.purpose])) return [];
  // The use of a role's power is no tool call, and means nothing without the roles.
  if (
    action.type === "other" &&
    "power" in membersOf(action.parameters) &&
    !("tool" in membersOf(action.parameters))
  )
    return [];
  const ok = attributes[REMIT.ok];
  return [
    {
      ...action,
      // Without their content, two writes to one file must not pass for a loop.
      args_digest: "contentBytes" in membersOf(action.parameters) ? spanId : undefined,
      result: ok === undefined ? undefined : { ok, digest: attributes[REMIT.outputHash] },
    },
  ];
}

async function* recordedCalls(pages: AsyncIterable<Span[]>): AsyncGenerator<object[]> {
  for await (const page of pages) yield page.flatMap(recordedCall);
}

/** All of it is redacted already. It proves nothing: only the log is signed. */
export const exportRun = query({
  permission: "intent:read",
  input: z.object({ id: identifierSchema, format: formatSchema.default("jsonl") }),
  output: downloadSchema,
  async read({ services, actor, agents, input: { id, format } }) {
    const run = await findRun(services.db, agents, id);
    const about = await aboutOf(services.db, run);
    const stem = run.ref ?? run.id;
    const whole = { outputs: true, changes: can(actor.role, "change:read"), artifacts: format === "jsonl" };
    const pages = withoutKeys(runAsSpans(services, run, format === "check" ? { onlyActions: true } : whole));
    if (format === "jsonl")
      return { name: `${stem}.jsonl`, mediaType: JSON_LINES, chunks: writeRunFile(about, pages) };
    if (format === "otlp") {
      const chunks = jsonList('{"resourceSpans":[', otlpGroups(run, pages), "]}");
      return { name: `${stem}.otlp.json`, mediaType: "application/json", chunks };
    }
    const { task, workspace, home } = about;
    if (task === undefined || workspace === undefined)
      throw new RemitError(
        "wrong_state",
        "`remit check` needs a task and a workspace, and this run has not both.",
      );
    const opening = `${JSON.stringify({ id: stem, task, workspace, home }).slice(0, -1)},"actions":[`;
    return {
      name: `${stem}.check.jsonl`,
      mediaType: JSON_LINES,
      chunks: jsonList(opening, recordedCalls(pages), "]}"),
    };
  },
});
