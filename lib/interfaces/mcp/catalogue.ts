import { randomUUID } from "node:crypto";
import { shorten } from "../../engine/policy/describe-effect";
import { MCP_LIMITS } from "../../features/mcp/limits";
import { PINNED } from "../../features/mcp/pinned";
import type { Post } from "./guard";
import { CODES, membersOf, type Members, type Message } from "./messages";

/** Sends the server a request of the firewall's own, whose answer no client sees. */
export type AskServer = (request: Message, signal: AbortSignal) => Promise<Message>;

/** In the newer era, each request says which protocol it speaks. */
const PROTOCOL_META = /^io\.modelcontextprotocol\/(?:protocolVersion|clientInfo|clientCapabilities)$/;

/** What a server has listed since it last announced a change. */
export class Listing {
  readonly toolIds = new Map<string, string>();
  readonly began = performance.now();
  isWhole = false;
  discovery: Promise<void> | undefined;

  /** Takes note of a page of `tools/list`. Gives the result as the agent is to see it, if that differs. */
  async screen(
    { guard, server, transport }: Post,
    result: Members,
    offered: unknown[],
  ): Promise<Members | undefined> {
    const { tools: screened } = await guard("screenTools", { server, transport, tools: offered });
    const tools = offered.flatMap((entry, index) => {
      const { toolId, hidden = true, accepted } = screened[index] ?? {};
      if (toolId !== undefined) this.toolIds.set(String(membersOf(entry).name), toolId);
      if (hidden) return [];
      const unpinned = Object.fromEntries(PINNED.map((member) => [member, undefined]));
      return [accepted ? { ...membersOf(entry), ...unpinned, ...accepted } : entry];
    });
    if (tools.length === offered.length && tools.every((tool, index) => tool === offered[index]))
      return undefined;
    return { ...result, tools, ...("cacheScope" in result && { cacheScope: "private" }) };
  }

  async discover(post: Post, ask: AskServer, meta: Members): Promise<void> {
    const signal = AbortSignal.timeout(MCP_LIMITS.discoverySeconds * 1000);
    const spoken = Object.entries(meta).filter(([name]) => PROTOCOL_META.test(name));
    const _meta = spoken.length > 0 ? Object.fromEntries(spoken) : undefined;
    const cursors = new Set<unknown>();
    for (let cursor: unknown; !cursors.has(cursor) && cursors.size <= MCP_LIMITS.toolsPerServer;) {
      cursors.add(cursor);
      const request = {
        jsonrpc: "2.0",
        id: `remit-${randomUUID()}`,
        method: "tools/list",
        params: { cursor, _meta },
      };
      const answer = await ask(request, signal).catch((error: unknown) => {
        throw signal.aborted
          ? new Error(`The server did not list its tools within ${MCP_LIMITS.discoverySeconds} s.`)
          : error;
      });
      const [result, { code, message = "its answer has none" }] = [
        membersOf(answer.result),
        membersOf(answer.error),
      ];
      if (code === CODES.noMethod) break;
      if (!Array.isArray(result.tools))
        throw new Error(`The server did not list its tools: ${shorten(String(message), 300)}`);
      await this.screen(post, result, result.tools);
      cursor = result.nextCursor || undefined;
    }
    this.isWhole = true;
  }
}

/** The definitions under which one server's calls are judged. */
export class Catalogue {
  private listing = new Listing();

  /** Take it before a listing is asked for, so that an answer which a change overtakes is not relied on. */
  get current(): Listing {
    if (performance.now() - this.listing.began > MCP_LIMITS.listingSeconds * 1000) this.forget();
    return this.listing;
  }

  forget(): void {
    this.listing = new Listing();
  }

  /** A client may call without listing first. Nothing for a tool that the server does not list. */
  async findToolId(name: string, post: Post, ask: AskServer, meta: Members): Promise<string | undefined> {
    const listing = this.current;
    while (!listing.toolIds.has(name) && !listing.isWhole) {
      // Another call's attempt may fail for reasons of its own, such as its client leaving.
      if (listing.discovery) await listing.discovery.catch(() => undefined);
      else
        await (listing.discovery = listing
          .discover(post, ask, meta)
          .finally(() => (listing.discovery = undefined)));
    }
    return listing.toolIds.get(name);
  }
}
