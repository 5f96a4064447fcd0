import { once, setMaxListeners } from "node:events";
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from "node:http";
import { connect, type LookupFunction } from "node:net";
import { addAbortSignal, pipeline, type Duplex } from "node:stream";
import { messageOf } from "../errors";
import { admit, Refusal, type Destination } from "./admit";
import { SANDBOX_LIMITS, type NetworkRules } from "./sandbox";

export interface Proxy {
  /** A sentence for each `host:port` that was refused. */
  refusals: Map<string, string>;
  close(): void;
}

const HOP_HEADERS = /^(?:proxy-.*|connection|keep-alive|upgrade|host)$/;

function destinationOf(url: URL, usualPort: number): Destination {
  return { host: url.hostname.replace(/^\[|[\].]$/g, ""), port: Number(url.port || usualPort) };
}

/** The only way out of a sandbox: it forwards plain HTTP and opens CONNECT tunnels to what the rules admit. */
export async function startProxy(socketPath: string, rules: NetworkRules): Promise<Proxy> {
  const refusals = new Map<string, string>();
  const closing = new AbortController();
  const { signal } = closing;
  setMaxListeners(0, signal);

  /** Connections go only to the addresses that were checked, so a name cannot change its meaning in between. */
  async function reach(destination: Destination): Promise<Destination & { lookup: LookupFunction }> {
    try {
      const addresses = await admit(destination, rules);
      return { ...destination, lookup: (_host, _options, done) => done(null, addresses) };
    } catch (error) {
      if (error instanceof Refusal && refusals.size < SANDBOX_LIMITS.namedRefusals)
        refusals.set(`${destination.host}:${destination.port}`, error.message);
      throw error;
    }
  }
  const statusOf = (error: unknown): number => (error instanceof Refusal ? 403 : 502);

  async function passOn(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? "");
    if (url.protocol !== "http:") throw new Error("Only http is forwarded; the rest needs CONNECT.");
    const kept = Object.entries(request.headers).filter(([name]) => !HOP_HEADERS.test(name));
    const outgoing = forward({
      ...(await reach(destinationOf(url, 80))),
      method: request.method,
      path: url.pathname + url.search,
      headers: { ...Object.fromEntries(kept), host: url.host },
      agent: false,
      signal,
    });
    outgoing.on("error", () => response.headersSent && response.destroy());
    response.on("close", () => outgoing.destroy());
    request.pipe(outgoing);
    const [answer] = (await once(outgoing, "response")) as [IncomingMessage];
    response.writeHead(answer.statusCode ?? 502, answer.rawHeaders);
    pipeline(answer, response, () => undefined);
  }

  async function tunnel(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const destination = destinationOf(new URL(`tunnel://${request.url?.toLowerCase()}`), 443);
    const remote = connect({ ...(await reach(destination)), allowHalfOpen: true, signal });
    await once(remote, "connect");
    client.write("HTTP/1.1 200 Connection established\r\n\r\n");
    remote.write(head);
    pipeline(client, remote, client, () => undefined);
  }

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    passOn(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(statusOf(error), "Not forwarded").end(`[remit] ${messageOf(error)}\n`);
    });
  });
  server.on("connect", (request: IncomingMessage, client: Duplex, head: Buffer) => {
    addAbortSignal(signal, client).on("error", () => undefined);
    tunnel(request, client, head).catch((error: unknown) =>
      client.end(`HTTP/1.1 ${statusOf(error)} Not forwarded\r\nconnection: close\r\n\r\n`),
    );
  });
  server.maxConnections = SANDBOX_LIMITS.proxyConnections;
  await once(server.listen(socketPath), "listening");
  return {
    refusals,
    close() {
      closing.abort();
      server.close().closeAllConnections();
    },
  };
}
