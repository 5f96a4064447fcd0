import type { ActionOf } from "../../action";
import type { FileAccess } from "../effect";
import type { EffectList } from "../effect-list";
import { accessOfMethod, headerCarriesLocalData, networkEffect, parseAddress } from "../hosts";
import { excerpt } from "../marks";
import { touchNamedFile } from "./named-file";

type Request = ActionOf<"api_call">["parameters"];

const METHOD_OVERRIDE = /^x-(?:http-)?method(?:-override)?$/i;

export function analyseApiCall(request: Request, effects: EffectList): void {
  if (!URL.canParse(request.url)) return effects.unknown("unreadable", "call an address that is not a URL");
  const url = new URL(request.url);
  if (url.protocol === "file:") {
    return touchNamedFile(effects, fileAccessOf(request.method), decodeURIComponent(url.pathname));
  }
  const { host, port, carriesLocalData } = parseAddress(url.href);
  if (host === undefined || (url.protocol !== "http:" && url.protocol !== "https:")) {
    return effects.unknown("unreadable", `use the ${excerpt(url.protocol)} scheme, which is not understood`);
  }
  const headers = Object.entries(request.headers ?? {});
  const methods = [
    request.method,
    ...headers.filter(([name]) => METHOD_OVERRIDE.test(name)).map(([, to]) => to),
  ];
  const access = methods.some((method) => accessOfMethod(method) === "write") ? "write" : "read";
  const hasBody = request.body !== undefined && request.body !== "";
  const carries =
    carriesLocalData || hasBody || headers.some(([name, value]) => headerCarriesLocalData(name, value));
  effects.add(networkEffect(access, host, port, carries));
}

function fileAccessOf(method: string): FileAccess {
  return method.toUpperCase() === "DELETE" ? "delete" : accessOfMethod(method);
}
