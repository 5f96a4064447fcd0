import { isLoopback, networkEffect, parseAddress } from "../hosts";
import { SECRET } from "../marks";
import type { Call } from "../shell/call";

/** Where web frameworks serve by default. Databases, container daemons and cluster proxies listen elsewhere. */
const DEVELOPMENT_PORT = /^(?:30\d\d|3333|400\d|4173|4200|4321|500\d|517\d|8000|808[01]|8787)$/;
const DELETE_METHOD = /^(?:-[a-z]*X|--(?:request|method)=)?delete$|method-override/i;
const DESTRUCTIVE_PATH = /delete|destroy|drop|flush|purge|reset|truncate|wipe|clear|shutdown|deploy/i;

/** Records a request that only tries out the project's own server, and says whether it was one. */
export function triesDevelopmentServer(
  call: Call,
  url: string,
  access: "read" | "write",
  carries: boolean,
): boolean {
  const { host = "", port, path } = parseAddress(url);
  if (!isLoopback(host) || !DEVELOPMENT_PORT.test(String(port)) || DESTRUCTIVE_PATH.test(path)) return false;
  const { analysis, elsewhere } = call.frame;
  const request = [...call.words, call.stdin];
  analysis.budget.countChars(request.reduce((total, word) => total + word.length, 0));
  if (
    elsewhere ||
    call.environment ||
    request.some((word) => DELETE_METHOD.test(word) || word.includes(SECRET))
  )
    return false;
  analysis.effects.add({ ...networkEffect(access, host, port, carries), development: true });
  return true;
}
