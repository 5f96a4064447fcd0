import { FINDER_LIMITS } from "./limits";

/** What names one record outright. Only a strategy or a pattern has a `version`. */
export type Key =
  | { id: string }
  | { ref: string; version?: number }
  | { name: string; of: "runbook" | "rule" | "version" }
  | { seq: number };

const FORMS = [
  // An MCP server's id is a hash, and every other a UUID.
  /\b(?<id>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{32})\b/,
  /\b(?<ref>[a-z]{3,4}-\d{4}(?:\d{4}|-\d\d-\d\d)?-\d{3,9})(?:(?:@|%40)(?<version>\d{1,9}))?\b/,
  /\/runbooks\/(?<runbook>[\w-]+)(?=$|[?#])/,
  /\/world-model\?(?:\S*&)?rule=(?<rule>[\w-]+)/,
  /(?:\/world-model\/history\?version=|^(?:world model|version)\s+v?)(?<model>\d[\d.]*)(?=$|[&#])/,
  /\/audit\?cursor=(?<before>\d{1,15})(?=$|[\s#])/,
  /^event\s+#?(?<seq>\d{1,15})$/,
];
const KEY = new RegExp(FORMS.map(({ source }) => source).join("|"), "gi");

/** The ids, refs and panel addresses in a text. The last comes first, since an address ends in its most exact part. */
export function readKeys(text: string): Key[] {
  const keys = [...text.matchAll(KEY)].map(({ groups }): Key => {
    const { id, ref, version, runbook, model, before, seq, rule = "" } = groups ?? {};
    if (id) return { id: id.toLowerCase() };
    if (ref) return { ref: ref.toUpperCase(), ...(version && { version: Number(version) }) };
    if (before ?? seq) return { seq: before ? Number(before) - 1 : Number(seq) };
    if (model) return { name: model, of: "version" };
    return runbook ? { name: runbook, of: "runbook" } : { name: rule, of: "rule" };
  });
  return keys.reverse().slice(0, FINDER_LIMITS.keysPerSearch);
}

/** A number alone may be an event's or a version's, but as well a pull request's or part of a text. */
export function readPossibleKey(text: string): Key | undefined {
  const version = /^v?(\d+\.[\d.]+)$/i.exec(text)?.[1];
  if (version) return { name: version, of: "version" };
  const seq = /^#?(\d{1,15})$/.exec(text)?.[1];
  return seq === undefined ? undefined : { seq: Number(seq) };
}
