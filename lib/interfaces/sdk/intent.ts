import { intentSchema, verdictSchema } from "./answers";
import { guardTool } from "./guard";
import { call } from "./retry";
import type { Settings } from "./settings";
import { toJson, type ApiRequest } from "./transport";
import type { CallOptions, Intent, IntentRecord } from "./types";

export function toIntent(settings: Settings, first: IntentRecord): Intent {
  const { id } = first;
  let record = first;

  async function update(
    method: ApiRequest["method"],
    path: string,
    input: object,
    { signal }: CallOptions = {},
  ): Promise<IntentRecord> {
    return (record = await call(settings, { method, path, input: { ...input, id }, signal }, intentSchema));
  }

  // Only these members are sent: with an `execute` among them, the server would perform the action as well.
  const propose: Intent["propose"] = async ({ type, parameters, description }, { signal } = {}) => {
    // A copy, so that a retry sends what the first attempt did.
    const input = JSON.parse(toJson({ id, type, parameters, description })) as object;
    const schema = verdictSchema.refine(({ intentId }) => intentId === id);
    return call(settings, { method: "POST", path: "/intents/:id/actions", input, signal }, schema);
  };

  return {
    id,
    get record() {
      return record;
    },
    url: `${settings.url}/intents/${id}`,
    guard: (tool, guard) => guardTool(settings, propose, tool, guard),
    propose,
    revise: (request, options) => update("POST", "/intents/:id/revisions", request, options),
    refresh: (options) => update("GET", "/intents/:id", {}, options),
    complete: (options) => update("POST", "/intents/:id/complete", {}, options),
    fail: (reason, options) => update("POST", "/intents/:id/fail", { reason }, options),
  };
}
