import { posix } from "node:path";

const NAME = /^[\w.+@:-]{1,40}$/;
const PREPARES = /^(?:cd|export|source|set|\.)$/;
/** Programs whose cost depends on their next word, or for a runner of others, on the next two. */
const TAKES_VERB =
  /^(?:git|gh|npm|npx|pnpm|yarn|bun|cargo|go|make|mise|docker|kubectl|uv|pip3?|poetry|mvn|gradlew?|dotnet|bundle)$/;
const RUNS = /^(?:run|exec|compose)$/;
const INTERPRETS = /^(?:node|python[\d.]*|ruby|bash|sh|tsx|deno)$/;
const COMMAND_CHARS = 500;
const PROGRAMS = 2;

function programOf(part: string): string[] {
  const [first = "", ...rest] = part.split(/\s+/).filter((word) => word && !/^\w+=/.test(word));
  const program = posix.basename(first);
  if (!NAME.test(program) || PREPARES.test(program)) return [];
  const words = rest.filter((word) => !word.startsWith("-")).map((word) => posix.basename(word));
  const count = TAKES_VERB.test(program)
    ? RUNS.test(words[0] ?? "")
      ? 2
      : 1
    : INTERPRETS.test(program)
      ? 1
      : 0;
  return [[program, ...words.slice(0, count).filter((word) => NAME.test(word))].join(" ")];
}

/**
 * The kind of action whose baseline it joins, such as `npm test`. A narrow one is both quieter and more sensitive.
 * It only groups and never decides, so a command is split without being parsed.
 */
export function activityOf({
  type,
  parameters,
}: {
  type: string;
  parameters: Readonly<Record<string, unknown>>;
}): string {
  const { command, server, tool, method, url } = parameters;
  if (type === "command_execution" && typeof command === "string") {
    const [line = ""] = command.slice(0, COMMAND_CHARS).trimStart().split("\n");
    const programs = line.split(/&&|;/).flatMap((part) => programOf(part.split("|")[0] ?? ""));
    return [...new Set(programs)].slice(0, PROGRAMS).join(", ") || "a command";
  }
  if (type === "api_call" && typeof url === "string" && URL.canParse(url))
    return `${String(method).toUpperCase()} ${new URL(url).host}`;
  if (typeof tool === "string")
    return (typeof server === "string" ? `${server}/${tool}` : tool).slice(0, 100);
  return type.replace("_", " ");
}
