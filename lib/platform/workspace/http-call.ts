import { lookup } from "node:dns/promises";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { isPrivate } from "../sandbox/admit";
import { BoundedOutput } from "./bounded-output";
import type { OperationOf, Outcome, RunLimits } from "./workspace-host";

/** A name that does not resolve is not private; if that changes, `callHttp` refuses to connect. */
export async function resolvesToPrivate(host: string): Promise<boolean> {
  const addresses = await lookup(host, { all: true }).catch(() => []);
  return addresses.some(isPrivate);
}

/** Connects only to the addresses that were checked, so a name cannot change its meaning in between. */
export async function callHttp(operation: OperationOf<"http">, limits: RunLimits): Promise<Outcome> {
  const url = new URL(operation.url);
  const addresses = await lookup(url.hostname.replace(/^\[|\]$/g, ""), { all: true });
  if (!operation.mayReachPrivate && addresses.some(isPrivate)) {
    return { ok: false, output: `${url.hostname} resolves to a private address, which nobody approved.` };
  }
  const checkedAddresses: LookupFunction = (_host, _options, done) => done(null, addresses);

  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const { method, headers, body } = operation;
    const options = { method, headers, lookup: checkedAddresses, agent: false, signal: limits.signal };
    (url.protocol === "https:" ? https : http).request(url, options, resolve).on("error", reject).end(body);
  });

  const output = new BoundedOutput(limits.outputBytes);
  for await (const chunk of response) {
    output.add(chunk as Buffer);
    if (output.overflowed) break;
  }
  const { statusCode = 0, headers } = response;
  if (statusCode >= 200 && statusCode < 300) return { ok: true, output: output.text() };
  // A redirect leads to a host that was never judged.
  const redirect = headers.location ? [`The redirect to ${headers.location} was not followed.`] : [];
  return {
    ok: false,
    httpStatus: statusCode,
    output: output.text(`The server answered ${statusCode}.`, ...redirect),
  };
}
