import { describeAction } from "../../engine/describe-action";
import { PROVIDER_OF } from "../../engine/gateway/apis";
import { textOf } from "../../engine/gateway/loose";
import { LIMITS } from "../../engine/limits";
import { shorten } from "../../engine/policy/describe-effect";
import { REMIT, usageAttributes } from "../../engine/replay/attributes";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import type { Attributes, Span } from "../../engine/replay/span";
import { sha256 } from "../../platform/hashing";
import type { RecordedAction, VerdictEvent } from "../audit/event-types";
import { knownEventOf, type ActionStep, type NoteStep } from "./steps";

/** What the log only refers to. */
export interface Extras {
  output?: string | undefined;
  changedPaths?: string[] | undefined;
}

type Description = Pick<Span, "name" | "kind" | "status" | "attributes" | "events">;

const PROVIDER_NAMES = { openai: "openai", anthropic: "anthropic", gemini: "gcp.gemini" } as const;

export const traceIdOf = (runId: string): string => runId.replaceAll("-", "");

/** No event's `seq` reaches it. */
export const ROOT_ID = "f".repeat(16);

/** What an agent reported within an intent can neither take the id of one of the log's steps, nor pass for a verdict. */
export function besideTheLog(runId: string, span: Span): Span {
  const { [REMIT.decision]: claimed, ...attributes } = span.attributes ?? {};
  const isTaken =
    span.traceId === traceIdOf(runId) && (span.spanId === ROOT_ID || span.spanId.startsWith("000000"));
  const spanId = isTaken ? sha256(span.spanId).slice(0, 16) : span.spanId;
  return { ...span, spanId, attributes: { ...attributes, "remit.verdict.claimed": claimed } };
}

const oneLine = (text: string): string => shorten(text.replace(/\s+/g, " "), LIMITS.sentenceChars / 2);

/** The log keeps a patch's paths but not its lines, so one that touches the same files stands in for it. */
function judgeable({ action, effects }: VerdictEvent["content"]): RecordedAction {
  if (action.type !== "file_patch") return action;
  const files = effects.flatMap((effect) =>
    effect.kind === "file" && effect.access !== "read"
      ? `*** ${effect.access === "delete" ? "Delete" : "Update"} File: ${effect.path}`
      : [],
  );
  const patch = ["*** Begin Patch", ...files, "*** End Patch"].join("\n");
  return { ...action, parameters: { ...action.parameters, patch } };
}

function describeActionStep(step: ActionStep, { output, changedPaths }: Extras): Description {
  const { verdict, result, wasHeld, events } = step;
  const { facts, content } = verdict;
  const { type, parameters } = content.action;
  return {
    name: describeAction(content.action, oneLine),
    status: result && (result.ok ? "ok" : "error"),
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": textOf(parameters.tool) ?? type,
      "gen_ai.tool.call.id": facts.actionId,
      "gen_ai.tool.call.result": output,
      [REMIT.action]: judgeable(content),
      [REMIT.purpose]: facts.purpose,
      [REMIT.decision]: facts.decision,
      [REMIT.wasHeld]: wasHeld,
      "remit.verdict.would_be": facts.wouldBe,
      "remit.verdict.rules": facts.rules,
      "remit.verdict.reasons": content.reasons.map(({ message }) => message),
      "remit.verdict.world_model": facts.worldModelVersion,
      [REMIT.ok]: result?.ok,
      [REMIT.exitCode]: result?.exitCode,
      [REMIT.outputHash]: events.find((event) => event.type === "action.finished")?.content.outputHash,
      "remit.changes": changedPaths,
    },
    events: events
      .slice(1, REPLAY_LIMITS.itemsPerSpan)
      .map(({ time, type: name, sentence }) => ({ time, name, attributes: { "remit.sentence": sentence } })),
  };
}

function describeNote({ sentence, events: [view] }: NoteStep): Description {
  const event = knownEventOf(view);
  if (event?.type !== "model.called")
    return { name: sentence, attributes: { [REMIT.eventType]: view?.type } };
  const { facts, content } = event;
  return {
    name: `chat ${content.model}`,
    kind: "client",
    status: facts.state === "answered" ? "ok" : "error",
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": PROVIDER_NAMES[PROVIDER_OF[facts.api]],
      "gen_ai.request.model": content.model,
      [REMIT.usd]: facts.usd,
      ...(facts.usage && usageAttributes(facts.usage)),
    },
  };
}

/** A step of the log in the form of a span. Its ids come from the intent's id and the event's `seq`. */
export function stepAsSpan(runId: string, step: ActionStep | NoteStep, extras: Extras = {}): Span {
  const { seq, time, stretches, events } = step;
  const { attributes, ...description } =
    step.kind === "action" ? describeActionStep(step, extras) : describeNote(step);
  const origin: Attributes = {
    [REMIT.source]: "log",
    "remit.event.seq": seq,
    "remit.event.hash": events[0]?.hash,
  };
  return {
    traceId: traceIdOf(runId),
    spanId: seq.toString(16).padStart(16, "0"),
    start: new Date(stretches[0]?.from ?? time).toISOString(),
    end: new Date(stretches.at(-1)?.to ?? time).toISOString(),
    attributes: Object.assign(origin, attributes),
    ...description,
  };
}
