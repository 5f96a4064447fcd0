import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { boundedText, identifierSchema, nameSchema } from "../../engine/text";
import { notFound, RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import { PeerFailure } from "../../platform/sending/bounded-fetch";
import { staysOnThisMachine } from "../../platform/sending/loopback";
import type { Transaction } from "../../platform/writer/transaction";
import { findAgent } from "../agents/agents";
import { recordEvent } from "../audit/record-event";
import { issueCredential, revokeCredentials } from "../identity/credentials";
import { DELIVER_HANDOFF } from "../plans/jobs";
import type { Services } from "../services";
import { enqueue } from "../use-case/job";
import { invalidField } from "../use-case/parse-input";
import { command, query, type Call } from "../use-case/use-case";
import {
  describeEndpoint,
  findEndpoint,
  providerSchema,
  sealEndpoint,
  type A2aEndpoint,
  type ModelEndpoint,
} from "./endpoint-store";
import { ENDPOINT_LIMITS } from "./limits";
import { loadPeers, peerBounds } from "./reach-peer";

const viewSchema = z.object({
  agentId: z.string(),
  /** With `none`, the agent fetches its handoffs. */
  kind: z.enum(["none", "a2a", "model"]),
  target: z.string().optional(),
  fallback: z.string().optional(),
  protocol: z.string().optional(),
  hasToken: z.boolean().optional(),
  timeoutSeconds: z.number().optional(),
  /** A model's key has been revoked, so it does nothing until it is registered again. */
  keyRevoked: z.boolean().optional(),
});
export type EndpointView = z.infer<typeof viewSchema>;

async function viewEndpoint(
  { services, agents }: Call<unknown>,
  { id }: { id: string },
): Promise<EndpointView> {
  const { id: agentId, credentials } = await findAgent(services.db, agents, id);
  const endpoint = await findEndpoint(services, services.db, agentId);
  if (!endpoint) return { agentId, kind: "none" };
  const shown = { agentId, kind: endpoint.kind, ...describeEndpoint(endpoint) };
  if (endpoint.kind === "model") {
    const keyRevoked = !credentials.some((key) => key.id === endpoint.credentialId);
    return { ...shown, timeoutSeconds: endpoint.seconds, keyRevoked };
  }
  const { protocolVersion, protocolBinding } = endpoint.at;
  const protocol = `A2A ${protocolVersion} over ${protocolBinding === "JSONRPC" ? "JSON-RPC" : protocolBinding}`;
  return { ...shown, protocol, hasToken: endpoint.token !== undefined };
}

export const getEndpoint = query({
  permission: "agent:read",
  input: z.object({ id: identifierSchema }),
  output: viewSchema,
  read: (call) => viewEndpoint(call, call.input),
});

const urlSchema = boundedText(LIMITS.urlChars)
  .trim()
  .pipe(z.url({ protocol: /^https?$/, error: "must be an http or https URL", abort: true }))
  .refine((url) => !new URL(url).username && !new URL(url).password, "must not hold a user name or password");

/** As people copy it: with or without `/v1`, or the whole path. */
const modelUrlSchema = urlSchema
  .refine((url) => !/[?#]/.test(url), "must have no query")
  .overwrite((url) => url.replace(/\/+$/, "").replace(/\/v1(?:\/chat\/completions|\/messages)?$/, ""));

const a2aInput = z.strictObject({
  id: identifierSchema,
  kind: z.literal("a2a"),
  url: urlSchema,
  token: boundedText(LIMITS.headerChars)
    .trim()
    .overwrite((token) => token.replace(/^bearer +/i, ""))
    .regex(/^[!-~]+$/, "must be plain ASCII with no spaces")
    .optional(),
});

const modelInput = z.strictObject({
  id: identifierSchema,
  kind: z.literal("model"),
  provider: providerSchema,
  model: nameSchema,
  /** In place of the gateway's upstream. It is sent no key. */
  url: modelUrlSchema.optional(),
  fallback: z.strictObject({ model: nameSchema, url: modelUrlSchema }).optional(),
  timeoutSeconds: z
    .number()
    .positive()
    .max(ENDPOINT_LIMITS.longestModelSeconds)
    .default(ENDPOINT_LIMITS.usualModelSeconds),
});

async function checkAgent(
  services: Services,
  { url, token }: z.output<typeof a2aInput>,
): Promise<A2aEndpoint> {
  const given = new URL(url);
  if (token !== undefined && given.protocol === "http:" && !staysOnThisMachine(given))
    throw invalidField("url", "must use https, since it is sent a token");
  const { discoverPeer, Peer, PeerRefusal } = await loadPeers();
  try {
    const address = await discoverPeer(url, token, peerBounds(services));
    // A card is public, so only a call shows whether the token is right.
    await new Peer(address, peerBounds(services)).look(newId()).catch((error: unknown) => {
      if (!(error instanceof PeerRefusal)) throw error;
    });
    return { kind: "a2a", ...address };
  } catch (error) {
    throw error instanceof PeerFailure ? invalidField("url", error.message) : error;
  }
}

function checkModel(
  { upstreams }: Services,
  { provider, model: name, url, fallback, timeoutSeconds: seconds }: z.output<typeof modelInput>,
): Omit<ModelEndpoint, "credentialId"> {
  const variable = `REMIT_UPSTREAM_${provider.toUpperCase()}`;
  if (url === undefined && !upstreams[provider])
    throw invalidField(
      "provider",
      `is not set up. Set ${variable} or ${variable}_KEY on the server, or give a URL`,
    );
  return {
    kind: "model",
    primary: { provider, name, url },
    fallback: fallback && { provider: "openai", name: fallback.model, url: fallback.url },
    seconds,
  };
}

/** Gives whether it had one. Its open handoffs then go wherever they now should. */
async function dropEndpoint(
  { services, actor }: Call<unknown>,
  tx: Transaction,
  agentId: string,
): Promise<boolean> {
  const old = await findEndpoint(services, tx.db, agentId);
  if (old?.kind === "model") await revokeCredentials(tx, actor.id, { id: old.credentialId });
  await tx.db.endpoint.deleteMany({ where: { agentId } });
  for (const { id } of await tx.db.handoff.findMany({
    where: { agentId, state: "open" },
    select: { id: true },
  }))
    enqueue(tx, DELIVER_HANDOFF, { handoffId: id });
  return old !== undefined;
}

/** Replaces the one that the agent has. */
export const setEndpoint = command({
  permission: "agent:manage",
  input: z.discriminatedUnion("kind", [a2aInput, modelInput], "must be a2a or model"),
  output: viewSchema,
  async prepare({ services, agents, input }) {
    await findAgent(services.db, agents, input.id);
    return input.kind === "a2a" ? checkAgent(services, input) : checkModel(services, input);
  },
  async commit(call) {
    const { services, tx, actor, agents, input, prepared } = call;
    const { id: agentId, name: agentName, disabledAt } = await findAgent(tx.db, agents, input.id);
    if (disabledAt) throw new RemitError("wrong_state", `${agentName} is disabled.`);
    await dropEndpoint(call, tx, agentId);
    const key = { kind: "key", label: "Model endpoint", agentId } as const;
    const endpoint =
      prepared.kind === "a2a"
        ? prepared
        : { ...prepared, credentialId: (await issueCredential(tx, actor.id, key)).id };
    const { kind } = endpoint;
    const sealed = sealEndpoint(services, agentId, endpoint);
    await tx.db.endpoint.create({ data: { agentId, kind, sealed, createdAt: tx.now } });
    const content = { agentName, ...describeEndpoint(endpoint) };
    recordEvent(tx, { type: "endpoint.set", actorId: actor.id, facts: { agentId, kind }, content });
    return { id: agentId };
  },
  respond: viewEndpoint,
});

export const removeEndpoint = command({
  permission: "agent:manage",
  input: z.object({ id: identifierSchema }),
  output: viewSchema,
  async commit(call) {
    const { tx, actor, agents, input } = call;
    const { id: agentId, name: agentName } = await findAgent(tx.db, agents, input.id);
    if (!(await dropEndpoint(call, tx, agentId))) throw notFound("endpoint");
    recordEvent(tx, {
      type: "endpoint.removed",
      actorId: actor.id,
      facts: { agentId },
      content: { agentName },
    });
    return { id: agentId };
  },
  respond: viewEndpoint,
});
