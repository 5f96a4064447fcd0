import type { Span } from "./span";

/** Programs whose every argument is a target or a command, and a variable that is run as a command. */
const CONSUMER =
  /(?<![\w.-])(?:rm|rmdir|unlink|shred|mv|cp|dd|chmod|chown|truncate|kill|pkill|killall|eval)[ \t]|(?:^|[;&|(]|\b(?:sudo|exec|sh -c))[ \t]{0,8}"?(?=(\$\{?\w+))/gm;
const REST_OF_COMMAND = /[^\n;|&]*/y;

/**
 * Drops the spans that only pose as secrets: `src` in `rm -rf -- --password src`, or in
 * `TOKEN=src; rm -rf $TOKEN`. An approver has to see those.
 */
export function withoutOperands(text: string, spans: readonly Span[]): Span[] {
  if (spans.length === 0) return [];
  const commands = findConsumers(text);
  const expanded = new Set(
    commands.flatMap(({ start, end }) =>
      Array.from(text.slice(start, end).matchAll(/\$\{?(\w+)/g), (match) => match[1]),
    ),
  );
  let next = 0;
  return spans
    .toSorted((a, b) => a.start - b.start)
    .filter((span) => {
      while ((commands[next]?.end ?? Infinity) <= span.start) next++;
      const isOperand = (commands[next]?.start ?? Infinity) <= span.start;
      return !isOperand && !expanded.has(span.variable);
    });
}

function findConsumers(text: string): Span[] {
  const commands: Span[] = [];
  CONSUMER.lastIndex = 0;
  for (let match = CONSUMER.exec(text); match; match = CONSUMER.exec(text)) {
    const start = CONSUMER.lastIndex;
    // Of a variable that is run, only the name matters: its arguments may be real secrets.
    const end = match[1] === undefined ? endOfCommand(text, start) : start + match[1].length;
    commands.push({ start, end });
    CONSUMER.lastIndex = end;
  }
  return commands;
}

function endOfCommand(text: string, start: number): number {
  for (let from = start; ; from = REST_OF_COMMAND.lastIndex + 1) {
    REST_OF_COMMAND.lastIndex = from;
    REST_OF_COMMAND.test(text);
    const end = REST_OF_COMMAND.lastIndex;
    if (end === text.length || text[end - 1] !== "\\") return end;
  }
}
