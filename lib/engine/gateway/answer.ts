import type { Api } from "./apis";
import { readHistory, type ToolTurn } from "./history";
import { isMembers, itemsOf, membersOf, parseOrUndefined, textOf, type Members } from "./loose";
import { readUsage, type BilledUsage } from "./usage";

/** What an answer says of itself. */
export interface AnswerFacts {
  /** The provider said that this was all. */
  complete: boolean;
  /** It reported an error, although its status was one of success. */
  failed: boolean;
  /** Counts from part of the way through are not the bill, and are left out. */
  usage?: BilledUsage | undefined;
  model?: string | undefined;
  serviceTier?: string | undefined;
  /** For the Responses API, whose next request may name this answer instead of repeating it. */
  responseId?: string | undefined;
  calls: ToolTurn[];
}

/** Most events are a few words of text, and are not worth parsing. */
const TELLS_SOMETHING =
  /"(?:usage(?:Metadata)?|error)"\s*:\s*\{|"finishReason"|"(?:message_stop|error|response\.(?:completed|incomplete|failed))"/;
const CLOSING = /^(?:message_stop|response\.(?:completed|incomplete|failed))$/;

/** Follows one answer, in constant memory however long it is. */
export class AnswerReader {
  /** The stream's closing event has come. Gemini's streams have none. */
  closed = false;
  private hasFinalCounts = false;
  private failed = false;
  private counts: Record<string, unknown> = {};
  private about: Members = {};

  constructor(private readonly api: Api) {}

  /** The data of one server-sent event. */
  readEvent(data: string): void {
    if (data === "[DONE]") this.closed = true;
    else if (TELLS_SOMETHING.test(data)) this.read(membersOf(parseOrUndefined(data)));
  }

  /** An answer that is one JSON document. Without `alt=sse`, Gemini's stream is an array. */
  readWhole(text: string): void {
    const whole = parseOrUndefined(text);
    for (const part of itemsOf([whole].flat())) this.read(part);
    this.closed = whole !== undefined;
  }

  facts(): AnswerFacts {
    const { api, about, failed } = this;
    const complete = this.closed || this.hasFinalCounts;
    const runsInBackground = about.status === "queued" || about.status === "in_progress";
    return {
      complete,
      failed,
      usage: complete && !runsInBackground ? readUsage(api, this.counts) : undefined,
      model: textOf(about.model ?? about.modelVersion),
      serviceTier: textOf(about.service_tier),
      responseId: api === "responses" ? textOf(about.id) : undefined,
      calls:
        api === "responses"
          ? readHistory(api, { input: about.output }).filter((turn) => turn.kind === "tool")
          : [],
    };
  }

  private read(event: Members): void {
    const subject = membersOf(event.response ?? event.message ?? event);
    const counts = subject.usage ?? subject.usageMetadata;
    if ("model" in subject || "modelVersion" in subject || "output" in subject) this.about = subject;
    // Anthropic's later counts are totals, and null where they have nothing to add.
    for (const [name, count] of Object.entries(membersOf(counts)))
      if (count !== null) this.counts[name] = count;
    this.closed ||= CLOSING.test(textOf(event.type) ?? "");
    this.failed ||= event.type === "error" || isMembers(subject.error);
    this.hasFinalCounts ||= this.endsCounting(event, counts);
  }

  private endsCounting(event: Members, counts: unknown): boolean {
    switch (this.api) {
      case "chat":
        // Some compatible servers give running counts in every chunk.
        return isMembers(counts) && itemsOf(event.choices).every((choice) => choice.finish_reason);
      case "responses":
        return false;
      case "messages":
        return event.type === "message_delta" && isMembers(counts);
      case "gemini":
        return (
          "blockReason" in membersOf(event.promptFeedback) ||
          itemsOf(event.candidates).some((each) => each.finishReason)
        );
    }
  }
}
