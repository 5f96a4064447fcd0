import { LOCAL_DATA, UNKNOWN } from "../marks";
import { homeOf } from "../paths";
import type { Call } from "../shell/call";
import { writtenContent } from "../shell/touch";
import { evaluateHere } from "./builtins";
import type { Program } from "./program";
import { runProjectCode } from "./unknown-program";
import { runsUnseenSource } from "./unseen-source";

const STARTUP_FILE = /^(?:~\/\.(?:bashrc|bash_profile|profile|zshrc|zprofile|zshenv)|\/etc\/profile)$/;

function shell(call: Call): void {
  // `+e` and `+o name` switch an option off, and more options may follow them.
  const [switchedOff = "", ...after] = call.operands;
  if (/^\+[a-zA-Z]+$/.test(switchedOff))
    return call.run([
      call.name,
      ...call.args.slice(0, -call.operands.length),
      ...after.slice(/o$/i.test(switchedOff) ? 1 : 0),
    ]);
  const [first, ...rest] = call.operands;
  if (call.has("-n")) return call.operands.forEach((path) => call.read(path));
  if (call.has("-c")) return runSource(call, first ?? "", rest, call.stdin);
  if (first === undefined || first === "-" || call.has("-s")) return runPiped(call);
  const content = call.content(first);
  if (content === LOCAL_DATA) runProjectCode(call, first, rest);
  else runSource(call, content, call.operands, call.stdin);
}

/** Commands that `sed` or `awk` builds for a shell are no script of the project's, and nobody has seen them. */
function runPiped(call: Call): void {
  if (call.stdin.startsWith(UNKNOWN + LOCAL_DATA))
    call.unresolved("run commands that are built from other text");
  else runSource(call, call.stdin, [call.name, ...call.operands], "");
}

function runSource(call: Call, source: string, argv: readonly string[], stdin: string): void {
  if (!runsUnseenSource(call, source)) call.runShell(source, argv, stdin);
}

/** Every new shell runs these anyway, unless this same command has changed them. */
function isStartupFile(call: Call, path: string): boolean {
  const absolute = call.locate(path).replace(`${homeOf(call.frame.analysis.place)}/`, "~/");
  return STARTUP_FILE.test(absolute) && writtenContent(call.frame, path) === undefined;
}

export const SHELLS: Program[] = [
  {
    names: "sh bash zsh dash ksh ash fish",
    valued: "-o -O --rcfile --init-file",
    stopsAtOperand: true,
    does: shell,
    examples: {
      "bash -lc 'cd src && rm a'": "delete src/a",
      "sh -c 'rm \"$1\"' _ a": "delete a",
      "echo 'rm a' | bash": "delete a",
      "echo 'rm a' > >(sh)": "delete a",
      'sh -c "$STEP"': "unresolved",
      "ls | sed 's/^/rm /' | sh": "read ., unresolved",
      "bash -u +o history -c 'rm a'": "delete a",
      "sh -c 'rm \"$0\"' a": "delete a",
      "cat check.sh | bash": "read check.sh, opaque",
      "bash scripts/check.sh": "read scripts/check.sh, opaque",
      "bash -n deploy.sh": "read deploy.sh",
      "echo 'rm -r ~' > /tmp/x.sh; chmod +x /tmp/x.sh; /tmp/x.sh":
        "write /tmp/x.sh, read /tmp/x.sh, delete -r ~",
    },
  },
  {
    names: "source .",
    stopsAtOperand: true,
    does: (call: Call): void => {
      const [path = "", ...args] = call.operands;
      if (isStartupFile(call, path)) return call.opaque(path);
      const content = call.content(path);
      if (content === LOCAL_DATA) runProjectCode(call, path, args);
      else evaluateHere(call, content);
    },
    examples: {
      ". .venv/bin/activate": "read .venv/bin/activate, opaque",
      "source ~/.bashrc": "opaque",
      "source <(echo rm a)": "delete a",
    },
  },
];
