import { readFile } from "node:fs/promises";
import { isLoopback, type Destination } from "./admit";
import type { NetworkRules } from "./sandbox";

/** Inside the sandbox. */
export const PROXY_SOCKET = "/run/remit/proxy.sock";
/** Below the range that systems hand out, and no well-known program's. */
const PROXY_PORT = 31_287;
const FIRST_UNPRIVILEGED_PORT = 1024;

/**
 * Runs inside, where the only network is the sandbox's own loopback. It joins a port there to the proxy's socket,
 * and tunnels each forwarded port, for clients that know nothing of proxies. It prints a line once it listens.
 */
const RELAY = `
const net = require("net"), http = require("http"), { pipeline } = require("stream");
const join = (a, b) => pipeline(a, b, a, () => {});
const listen = (port, host, accept) => new Promise((done) =>
  net.createServer({ allowHalfOpen: true }, accept).on("error", done).listen(port, host, done));
const tunnel = (path) => (client) => http
  .request({ socketPath: "${PROXY_SOCKET}", method: "CONNECT", path, allowHalfOpen: true })
  .on("connect", (answer, proxy, head) => {
    if (answer.statusCode !== 200) return client.destroy(), proxy.destroy();
    client.write(head);
    join(client, proxy);
  })
  .on("error", () => client.destroy())
  .end(void client.on("error", () => {}));
Promise.all([
  listen(${PROXY_PORT}, "127.0.0.1", (client) =>
    join(client, net.connect({ path: "${PROXY_SOCKET}", allowHalfOpen: true }))),
  ...JSON.parse(process.argv[1]).flatMap(({ host, port }) =>
    (host === "localhost" ? ["127.0.0.1", "::1"] : [host]).map((address) =>
      listen(port, address, tunnel((host.includes(":") ? "[" + host + "]" : host) + ":" + port)))),
]).then(() => console.log());
`;

/** Undefined where the system does not say. */
async function listeningPorts(): Promise<Set<number> | undefined> {
  const tables = await Promise.all(
    ["tcp", "tcp6"].map((name) => readFile(`/proc/net/${name}`, "utf8").catch(() => "")),
  );
  const listeners = tables.join("").matchAll(/^ *\d+: \w+:(\w{4}) \w+:\w{4} 0A /gm);
  return tables[0] ? new Set([...listeners].map(([, port = ""]) => Number.parseInt(port, 16))) : undefined;
}

export interface Relay {
  /** For Node. */
  script: string;
  argument: string;
  variables: Record<string, string>;
}

/** A loopback port at which nothing listens on the host is left free, for a server that the command starts. */
export async function planRelay(rules: NetworkRules): Promise<Relay> {
  const local = rules.destinations.filter(({ host }) => isLoopback(host));
  const listening = local.length > 0 ? await listeningPorts() : undefined;
  const forwarded: Destination[] = local.filter(({ port }) => listening?.has(port) ?? true);
  const needsProxy = forwarded.some(({ port }) => port < FIRST_UNPRIVILEGED_PORT);
  const url = `http://127.0.0.1:${PROXY_PORT}`;
  const settings = {
    http_proxy: url,
    https_proxy: url,
    no_proxy: needsProxy ? "" : "localhost,127.0.0.1,::1",
  };
  const inBothCases = Object.entries(settings).flatMap(([name, value]): [string, string][] => [
    [name, value],
    [name.toUpperCase(), value],
  ]);
  return {
    script: RELAY,
    argument: JSON.stringify(forwarded),
    variables: { ...Object.fromEntries(inBothCases), NODE_USE_ENV_PROXY: "1" },
  };
}
