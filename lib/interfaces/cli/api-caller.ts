import { USE_CASES, type InputOf, type OutputOf, type UseCaseName } from "../../features/use-cases";
import { CommandError } from "../../platform/errors";
import { API_PREFIX } from "../api/create-api";
import { ROUTES } from "../api/routes";
import { problemSchema } from "../http/problem";

export type ApiCaller = <Name extends UseCaseName>(
  name: Name,
  input: InputOf<Name>,
  signal?: AbortSignal,
) => Promise<OutputOf<Name>>;

function toRequest(name: UseCaseName, input: object): { method: string; path: string; body?: string } {
  const route = ROUTES.find(({ useCase }) => useCase === name);
  if (!route) throw new Error(`${name} has no route`);
  const { id, ...rest } = input as Record<string, string>;
  const path = API_PREFIX + route.path.replace(":id", encodeURIComponent(id ?? ""));
  return route.method === "GET"
    ? { method: "GET", path: `${path}?${new URLSearchParams(rest).toString()}` }
    : { method: route.method, path, body: JSON.stringify(rest) };
}

/** Calls the public API over HTTP. A refusal, or a server that is not there, ends the command with one sentence. */
export function apiCaller(url: string, secret: string): ApiCaller {
  return async <Name extends UseCaseName>(name: Name, input: InputOf<Name>, signal?: AbortSignal) => {
    const { path, ...request } = toRequest(name, input);
    const headers = { authorization: `Bearer ${secret}` };
    const response = await fetch(url + path, { ...request, headers, signal }).catch(() => {
      throw new CommandError(`Remit cannot be reached at ${url}; start it, or correct REMIT_URL.`);
    });
    const body: unknown = await response.json().catch(() => undefined);
    const answer = USE_CASES[name].output.safeParse(body);
    if (response.ok && answer.success) return answer.data as OutputOf<Name>;
    const detail = problemSchema.safeParse(body).data?.detail;
    throw new CommandError(detail ?? `${url} answered ${response.status}, and not as Remit would.`);
  };
}
