import type { IncomingMessage } from "node:http";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import { A2A_ERROR_CODE, toJsonRpcError } from "@a2a-js/sdk/errors";
import { JsonRpcTransportHandler, ServerCallContext, validateVersion } from "@a2a-js/sdk/server";
import { RemitError } from "../../platform/errors";
import { readJsonBody } from "../api/read-body";
import { LEGACY_VERSION, versionAskedBy } from "./agent-card";
import { TaskHandler } from "./task-handler";
import type { TaskCaller } from "./task-view";

const failure = (id: unknown, error: object): object => ({ jsonrpc: "2.0", id: id ?? null, error });

/** The JSON-RPC response. It throws only what HTTP itself has a status for, such as a body that is too large. */
export async function answerCall(caller: TaskCaller, request: IncomingMessage): Promise<unknown> {
  let body: Record<string, unknown>;
  try {
    body = { ...(await readJsonBody(request)) };
  } catch (error) {
    if (!(error instanceof RemitError) || error.status !== 400) throw error;
    return failure(null, { code: A2A_ERROR_CODE.PARSE_ERROR, message: error.message });
  }
  const handler = new TaskHandler(caller);
  // Methods of 1.0 have no slash, and people who call them by hand leave the header out.
  const namesNone = !request.headers["a2a-version"] && /^[A-Z]\w+$/.test(String(body.method));
  const requestedVersion = namesNone ? "1.0" : versionAskedBy(request);
  try {
    validateVersion(requestedVersion, await handler.getAgentCard(), "JSONRPC");
  } catch (error) {
    return failure(body.id, toJsonRpcError(error));
  }
  const Transport =
    requestedVersion === LEGACY_VERSION ? LegacyJsonRpcTransportHandler : JsonRpcTransportHandler;
  return new Transport(handler).handle(body, new ServerCallContext({ requestedVersion }));
}
