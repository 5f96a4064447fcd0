import { AnswerReader } from "../../engine/gateway/answer";
import { parseOrUndefined } from "../../engine/gateway/loose";
import type { Objection } from "../../engine/gateway/objection";
import { outlineRequest } from "../../engine/gateway/outline";
import { sha256 } from "../../platform/hashing";
import { postToModel } from "../../platform/models/ask-model";
import type { Model } from "../../platform/models/model-settings";
import { TOOL_DIALECTS, type Conversation, type Turn } from "../../platform/models/tool-dialects";
import { redactText } from "../../platform/redaction/redact";
import { PeerFailure } from "../../platform/sending/bounded-fetch";
import { admitRequest } from "../gateway/admit-request";
import { digestWith } from "../gateway/chains";
import { settleRequest } from "../gateway/settle-request";
import type { Caller } from "../gateway/standing";
import type { Services } from "../services";

/** `failure` completes a sentence about the model. An `objection` is Remit's own, and nothing was sent. */
export type ModelReply = { turn: Turn } | { failure: string } | { objection: Objection };

const API_OF = { openai: "chat", anthropic: "messages" } as const;

/** Asks for one turn. It is admitted, billed and recorded like any request at the gateway. */
export async function askThroughGateway(
  services: Services,
  caller: Caller,
  { model, conversation, seconds }: { model: Model; conversation: Conversation; seconds: number },
): Promise<ModelReply> {
  const [api, dialect] = [API_OF[model.provider], TOOL_DIALECTS[model.provider]];
  const body = { model: model.name, ...dialect.body(conversation) };
  const request = JSON.stringify(body);
  const outline = outlineRequest(api, body, Buffer.byteLength(request));
  if (!outline) return { failure: "made a call that is nested too deeply" };
  const fingerprint = digestWith(services)(`${caller.subagent} ${sha256(request)}`);
  const call = { api, model: redactText(model.name), outline, fingerprint };
  const admission = await admitRequest(services, caller, call, () => false);
  if (!admission.ticket) return { objection: admission.objection };
  await services.watcher.restraints.pace(admission.ticket.agentSessionId);

  const sent = await postToModel(model, request, { seconds, signal: services.stopping }).catch(
    (error: PeerFailure) => error,
  );
  if (sent instanceof PeerFailure) {
    await settleRequest(services, admission, { unsent: sent.unsent });
    return { failure: sent.message };
  }
  const { status, text } = sent;
  const reader = new AnswerReader(api);
  reader.readWhole(text);
  const secrets = model.key === undefined ? [] : [model.key];
  const content = admission.policy.store === "content" ? { request, answer: text, secrets } : undefined;
  await settleRequest(services, admission, { status, answer: reader.facts(), content });
  if (status >= 300) return { failure: `answered with status ${status}` };
  const turn = dialect.turn.safeParse(parseOrUndefined(text)).data;
  return turn ? { turn } : { failure: "gave an answer that cannot be read" };
}
