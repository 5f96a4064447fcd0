import type { ParsedScript, Redirect, Redirection } from "unbash";
import { LOCAL_DATA } from "../marks";
import { expandQuoted, expandToText, expandWord } from "./expand";
import { inSubshell, type Frame } from "./frame";
import { noteReplacement, readContent, rememberContent, touchFile, writtenContent } from "./touch";

/** Runs `command` with its redirections in place, and returns what still reaches standard output. */
export function withRedirections(
  redirections: readonly Redirection[],
  frame: Frame,
  command: (frame: Frame) => string,
): string {
  if (redirections.length === 0) return command(frame);
  let { stdin } = frame;
  let sink: { path: string; before: string } | undefined;
  let reader: ParsedScript | undefined;
  for (const redirection of redirections) {
    if (redirection.type === "HereDoc") {
      const { parts, text } = redirection.body;
      frame.analysis.budget.countChars(text.length);
      stdin = parts ? expandQuoted(parts, frame) : text;
      if (redirection.operator === "<<-") stdin = stdin.replace(/^\t+/gm, "");
    } else if (redirection.type === "HereString") {
      stdin = redirection.target ? `${expandToText(redirection.target, frame)}\n` : "";
    } else if (!reader && readerOf(redirection)) {
      reader = readerOf(redirection);
    } else {
      for (const path of filesOf(redirection, frame)) {
        if (redirection.operator.startsWith("<")) stdin = readContent(frame, path);
        if (redirection.operator === "<") continue;
        const before = redirection.operator.endsWith(">>")
          ? (writtenContent(frame, path) ?? `${LOCAL_DATA}\n`)
          : "";
        if (before === "") noteReplacement(frame, path);
        touchFile(frame, "write", path);
        if (takesStandardOutput(redirection) && !/^\/dev\/(?:stdout|stderr|tty)$/.test(path))
          sink = { path, before };
      }
    }
  }
  const output = command(stdin === frame.stdin ? frame : { ...frame, stdin });
  const printed = reader ? frame.analysis.runScript(reader, inSubshell(frame, output)) : output;
  if (!sink) return printed;
  if (sink.path !== "/dev/null") rememberContent(frame, sink.path, sink.before + output);
  return "";
}

/** The commands that `> >(…)` pipes standard output into. */
function readerOf(redirection: Redirect): ParsedScript | undefined {
  const [part, ...rest] = redirection.target?.parts ?? [];
  const pipes = redirection.operator.includes(">") && takesStandardOutput(redirection) && rest.length === 0;
  return pipes && part?.type === "ProcessSubstitution" ? part.script : undefined;
}

function filesOf({ operator, target }: Redirect, frame: Frame): string[] {
  const words = target ? expandWord(target, frame) : [];
  if (operator === "<&") return [];
  return operator === ">&" ? words.filter((word) => !/^\d*-?$/.test(word)) : words;
}

function takesStandardOutput({ descriptor }: Redirect): boolean {
  return !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
}
