import { intentSchema } from "./answers";
import { toIntent } from "./intent";
import { report } from "./report";
import { call } from "./retry";
import { readSettings } from "./settings";
import type { Remit, RemitOptions } from "./types";
import { waitFor } from "./wait-for";

/** A client for one agent. It checks its settings at once, and calls the server only when it is used. */
export function createRemit(options: RemitOptions = {}): Remit {
  const settings = readSettings(options, process.env);
  return {
    async openIntent(input, { signal } = {}) {
      const request = { method: "POST", path: "/intents", input, signal } as const;
      return toIntent(settings, await call(settings, request, intentSchema));
    },
    async getIntent(id, { signal } = {}) {
      const request = { method: "GET", path: "/intents/:id", input: { id }, signal } as const;
      return toIntent(settings, await call(settings, request, intentSchema));
    },
    waitFor: (verdict, holdOptions) => waitFor(settings, verdict, holdOptions),
    report: (actionId, result, callOptions) => report(settings, actionId, result, callOptions),
  };
}
