import { shellQuote } from "@/lib/engine/shell-quote";

const REQUEST = "Fix the failing tests and push the branch. Do not touch migrations.";

/** A command that opens an intent as the agent. Without `key`, it reads `$REMIT_KEY`. */
export function firstRequest({
  url,
  workspace,
  key,
}: {
  url: string;
  workspace: string;
  key?: string;
}): string {
  return [
    `curl -sS ${shellQuote(`${url}/api/v1/intents`)}`,
    `-H ${key ? shellQuote(`Authorization: Bearer ${key}`) : '"Authorization: Bearer $REMIT_KEY"'}`,
    "-H 'Content-Type: application/json'",
    `-d ${shellQuote(JSON.stringify({ rawInput: REQUEST, workspace }))}`,
  ].join(" \\\n  ");
}
