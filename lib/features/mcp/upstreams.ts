import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { boundedText, identifierSchema, requiredText } from "../../engine/text";
import { notFound, RemitError } from "../../platform/errors";
import { seal, unseal } from "../../platform/sealing";
import { staysOnThisMachine } from "../../platform/sending/loopback";
import { recordEvent } from "../audit/record-event";
import type { Services } from "../services";
import { invalidField } from "../use-case/parse-input";
import { readJson } from "../use-case/stored-json";
import { command, query } from "../use-case/use-case";
import { MCP_LIMITS } from "./limits";

const targetSchema = z.object({ url: z.string(), headers: z.record(z.string(), z.string()) });
export type UpstreamTarget = z.infer<typeof targetSchema>;

const viewSchema = z.object({
  name: z.string(),
  /** Where clients reach it. */
  url: z.string(),
  /** The rest of its own URL may be a credential. */
  origin: z.string(),
  headerNames: z.array(z.string()),
});

/** These are the protocol's or the connection's. */
const RESERVED = /^(?:host|connection|accept.*|content-.*|transfer-encoding|mcp-.*|last-event-id)$/i;

const headersSchema = z
  .record(
    z
      .string()
      .trim()
      .regex(/^[\w!#$%&'*+.^`|~-]{1,200}$/, "is not a header's name")
      .refine((name) => !RESERVED.test(name), "is set by the client"),
    boundedText(LIMITS.headerChars)
      .trim()
      .regex(/^[ -~]+$/, "must be one line of plain ASCII"),
  )
  .refine(
    (headers) => Object.keys(headers).length <= LIMITS.headersPerCall,
    `must have at most ${LIMITS.headersPerCall} headers`,
  );

const ownerOf = (name: string): string => `mcp upstream ${name}`;

function open({ keys }: Services, { name, sealed }: { name: string; sealed: string }): UpstreamTarget {
  return readJson(targetSchema, unseal(keys.sealing, ownerOf(name), sealed));
}

export async function findUpstream(services: Services, name: string): Promise<UpstreamTarget> {
  const row = await services.db.mcpUpstream.findUnique({ where: { name } });
  if (!row) throw notFound("MCP server. An admin registers one on the MCP servers page");
  return open(services, row);
}

function view(
  services: Services,
  name: string,
  { url, headers }: UpstreamTarget,
): z.output<typeof viewSchema> {
  return {
    name,
    url: `${services.publicUrl}/mcp/${name}`,
    origin: new URL(url).origin,
    headerNames: Object.keys(headers),
  };
}

function checkedTarget(given: UpstreamTarget): UpstreamTarget {
  const url = /\s/.test(given.url) ? null : URL.parse(given.url);
  if (!url || !/^https?:$/.test(url.protocol)) throw invalidField("url", "must be an http or https URL");
  const headers = Object.fromEntries(
    Object.entries(given.headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const hasCredential = Object.keys(headers).length > 0 || url.username !== "" || url.password !== "";
  if (hasCredential && url.protocol === "http:" && !staysOnThisMachine(url))
    throw invalidField("url", "must use https, since it is sent a credential");
  return { url: url.href, headers };
}

/** The only way in which the firewall comes to call an address. */
export const addUpstream = command({
  permission: "mcp:manage",
  input: z.object({
    name: z
      .string()
      .trim()
      .regex(/^[A-Za-z\d][\w.-]{0,63}$/, "must be up to 64 letters, digits, dots, dashes or underscores"),
    url: requiredText(LIMITS.urlChars).trim(),
    /** Sent with each request, such as the server's own credential. */
    headers: headersSchema.default({}),
  }),
  output: viewSchema,
  async commit({ services, tx, actor, input }) {
    const { name } = input;
    const target = checkedTarget(input);
    if ((await tx.db.mcpUpstream.count({ where: { name } })) > 0)
      throw new RemitError(
        "already_exists",
        "An MCP server of this name is registered already. Remove it first.",
      );
    if ((await tx.db.mcpUpstream.count()) >= MCP_LIMITS.serversPerAgent)
      throw new RemitError(
        "wrong_state",
        `At most ${MCP_LIMITS.serversPerAgent} MCP servers can be registered.`,
      );
    const sealed = seal(services.keys.sealing, ownerOf(name), JSON.stringify(target));
    await tx.db.mcpUpstream.create({ data: { name, sealed, createdAt: tx.now } });
    const content = { name, origin: new URL(target.url).origin };
    recordEvent(tx, { type: "mcp.upstream_added", actorId: actor.id, facts: {}, content });
    return { id: name };
  },
  respond: async ({ services }, { id }) => view(services, id, await findUpstream(services, id)),
});

export const removeUpstream = command({
  permission: "mcp:manage",
  input: z.object({ name: identifierSchema }),
  output: z.object({ name: z.string() }),
  async commit({ tx, actor, input: { name } }) {
    const { count } = await tx.db.mcpUpstream.deleteMany({ where: { name } });
    if (count === 0) throw notFound("MCP server");
    recordEvent(tx, { type: "mcp.upstream_removed", actorId: actor.id, facts: {}, content: { name } });
    return { id: name };
  },
  respond: (_call, { id }) => Promise.resolve({ name: id }),
});

export const listUpstreams = query({
  permission: "agent:read",
  input: z.object({}),
  output: z.object({ items: z.array(viewSchema) }),
  async read({ services }) {
    const rows = await services.db.mcpUpstream.findMany({ orderBy: { name: "asc" } });
    return { items: rows.map((row) => view(services, row.name, open(services, row))) };
  },
});
