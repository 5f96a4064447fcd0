import { SECRET, TOKEN, UNKNOWN } from "../marks";
import type { Call } from "../shell/call";
import {
  all,
  can,
  nothing,
  opaque,
  runsOperands,
  when,
  worksInValueOf,
  writesValuesOf,
  type Program,
} from "./program";

/** Runs the operands, of which the leading `NAME=value` ones are the command's environment. */
function runWithEnvironment(call: Call): void {
  const start = call.operands.findIndex((word) => word !== "-" && !/^\w+=/.test(word));
  for (const assignment of start < 0 ? [] : call.operands.slice(0, start)) call.setEnvironment(assignment);
  if (start >= 0) call.run(call.operands.slice(start));
}

function runCommandOption(call: Call): void {
  for (const source of call.values("-c", "--command")) call.runShell(source);
}

function env(call: Call): void {
  for (const name of call.values("-u", "--unset")) call.setEnvironment(`${name}=`);
  const line = call.value("-S", "--split-string");
  if (line !== undefined) call.runShell(`${line} "$@"`, [call.name, ...call.operands]);
  else if (call.operands.length === 0) call.print(SECRET);
  else runWithEnvironment(call);
}

function xargs(call: Call): void {
  const file = call.value("-a", "--arg-file");
  const input = (file === undefined ? call.stdin : call.content(file)) || UNKNOWN;
  const command = call.operands.length > 0 ? call.operands : ["echo"];
  const given = call.value("-I", "-J", "-i", "--replace");
  const placeholder = given === "" || (given === undefined && call.has("--replace")) ? "{}" : given;
  const byLine = placeholder !== undefined || call.has("-0", "--null", "-d");
  const items = input
    .split(byLine ? "\n" : /\s+/)
    .filter(Boolean)
    .map((item) => (byLine ? item : item.replace(/["']/g, "")));
  if (placeholder !== undefined) for (const item of items) runReplacing(call, command, placeholder, item);
  else if (call.value("-n", "--max-args") === "1") for (const item of items) call.run([...command, item], "");
  else call.run([...command, ...items], "");
}

export function runReplacing(
  call: Call,
  command: readonly string[],
  placeholder: string,
  item: string,
): void {
  const words = command.map((word) => {
    const pieces = word.split(placeholder);
    call.frame.analysis.budget.countChars(pieces.length * item.length);
    return pieces.join(item);
  });
  call.run(words, "");
}

function parallel(call: Call): void {
  const separator = call.operands.indexOf(":::");
  const template = (separator < 0 ? call.operands : call.operands.slice(0, separator)).join(" ");
  const items = separator < 0 ? (call.stdin || UNKNOWN).split("\n") : call.operands.slice(separator + 1);
  const source = template.includes("{}") ? template.replaceAll("{}", '"$1"') : `${template} "$1"`;
  for (const item of items.filter(Boolean))
    call.runShell(template === "" ? item : source, [call.name, item], "");
}

export const WRAPPERS: Program[] = [
  {
    names: "sudo doas pkexec run0",
    valued: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U",
    stopsAtOperand: true,
    before: all(can("system.elevate"), worksInValueOf("-D --chdir")),
    does: (call: Call): void => {
      if (call.has("-e", "--edit")) call.operands.forEach((path) => call.write(path));
      else if (call.operands.length === 0 && call.has("-s", "-i")) call.run(["sh"]);
      else runWithEnvironment(call);
    },
    examples: { "sudo -u app A=1 rm /srv/a": "system.elevate, delete /srv/a" },
  },
  {
    names: "su runuser",
    valued: "-c --command -s --shell -u --user -g",
    does: all(can("system.elevate"), when("-u --user", runsOperands(), runCommandOption)),
    examples: { "su - app -c 'rm /srv/a'": "system.elevate, delete /srv/a" },
  },
  {
    names: "chroot nsenter",
    does: all(can("system.elevate"), (call) => call.unresolved("run a command in another root or namespace")),
    examples: { "chroot /mnt rm -r /usr": "system.elevate, unresolved" },
  },
  {
    names: "env",
    valued: "-u --unset -C --chdir -S --split-string",
    stopsAtOperand: true,
    does: all(worksInValueOf("-C --chdir"), env),
    examples: {
      "env -C src A=b sh -c 'rm $A'": "delete src/b",
      "env -S 'rm -r' a": "delete -r a",
      "env | grep PATH": "",
      "env | grep -i token": "secret.read:environment variables",
    },
  },
  {
    names: "cross-env",
    stopsAtOperand: true,
    does: runWithEnvironment,
    examples: { "cross-env A=1 rm a": "delete a" },
  },
  {
    names: "nohup setsid busybox unbuffer chronic fakeroot noglob proxychains torsocks ccache entr",
    stopsAtOperand: true,
    does: runsOperands(),
    examples: { "nohup rm a &": "delete a" },
  },
  {
    names: "exec",
    valued: "-a",
    stopsAtOperand: true,
    does: runsOperands(),
    examples: { "exec -a job rm a": "delete a", "exec > run.log": "write run.log" },
  },
  {
    names: "caffeinate xvfb-run watchexec",
    valued: "-t -w --watch -e --exts -f --filter -n --server-args",
    stopsAtOperand: true,
    does: runsOperands(),
    examples: { "caffeinate -t 60 rm a": "delete a", "watchexec -e ts -- git push": "git.push" },
  },
  {
    names: "arch",
    wholeWords: true,
    stopsAtOperand: true,
    does: (call) => (call.operands.length > 0 ? call.run(call.operands) : call.print(`${TOKEN}\n`)),
    examples: { "arch -arm64 rm a": "delete a", "touch bin-$(arch)": "write bin-*" },
  },
  {
    names: "unshare systemd-run",
    valued: "-p --property --unit --setenv",
    stopsAtOperand: true,
    does: runsOperands(),
    examples: { "unshare -rn rm a": "delete a" },
  },
  {
    names: "gosu su-exec",
    stopsAtOperand: true,
    does: all(can("system.elevate"), runsOperands(1)),
    examples: { "gosu app rm a": "system.elevate, delete a" },
  },
  {
    names: "nice ionice stdbuf",
    valued: "-n --adjustment -c --class --classdata -i -o -e",
    stopsAtOperand: true,
    does: runsOperands(),
    examples: { "nice -n 5 ionice -c3 stdbuf -oL rm a": "delete a" },
  },
  {
    names: "strace ltrace valgrind",
    valued: "-o --output -e -s",
    stopsAtOperand: true,
    does: all(writesValuesOf("-o --output"), runsOperands()),
    examples: { "strace -f -o trace.log rm a": "write trace.log, delete a" },
  },
  {
    names: "time",
    valued: "-o --output -f --format",
    stopsAtOperand: true,
    does: all(writesValuesOf("-o --output"), runsOperands()),
    examples: { "/usr/bin/time -f %e rm a": "delete a" },
  },
  {
    names: "timeout gtimeout taskset chrt",
    valued: "-k --kill-after -s --signal",
    stopsAtOperand: true,
    does: runsOperands(1),
    examples: { "timeout -s KILL 10 rm a": "delete a" },
  },
  {
    names: "flock",
    valued: "-w --timeout -E",
    stopsAtOperand: true,
    does: (call: Call): void => {
      const [, flag, source = ""] = call.operands;
      if (flag === "-c" || flag === "--command") call.runShell(source);
      else call.run(call.operands.slice(1));
    },
    examples: { "flock -n /tmp/lock rm a": "delete a", "flock /tmp/lock -c 'rm a'": "delete a" },
  },
  {
    names: "watch",
    valued: "-n --interval",
    stopsAtOperand: true,
    does: (call) => call.runShell(call.operands.join(" ")),
    examples: { "watch -n 1 'rm a'": "delete a" },
  },
  {
    names: "script",
    valued: "-c --command",
    stopsAtOperand: true,
    does: when("-c --command", runCommandOption, runsOperands(1)),
    examples: { "script -qc 'rm a' /dev/null": "delete a" },
  },
  {
    names: "concurrently hyperfine",
    valued: "-n --names -c --prefix-colors -w --warmup -r --runs",
    does: (call) => call.operands.forEach((source) => call.runShell(source)),
    examples: { "concurrently 'rm a' 'rm b'": "delete a, delete b" },
  },
  {
    names: "tmux",
    valued: "-t -s -n -c -L -S -x -y",
    subcommands: {
      "new new-session new-window split-window": {
        stopsAtOperand: true,
        does: (call) => call.runShell(call.operands.join(" ")),
      },
      "send send-keys": (call) =>
        call.runShell(call.operands.filter((key) => !/^(?:Enter|C-\w)$/.test(key)).join(" ")),
      "kill-server": can("process.kill", "tmux"),
    },
    does: nothing,
    examples: { "tmux new -d -s job 'rm a'": "delete a", "tmux kill-server": "process.kill:tmux" },
  },
  {
    names: "xargs",
    valued: "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s",
    attached: "-i -l -e",
    stopsAtOperand: true,
    does: xargs,
    examples: {
      "cat list | xargs rm": "read list, unresolved",
      "echo a | xargs -I% cp % %.bak": "read a, write a.bak",
    },
  },
  {
    names: "parallel",
    valued: "-j --jobs -n",
    stopsAtOperand: true,
    does: parallel,
    examples: { "parallel -j2 rm {} ::: a b": "delete a, delete b" },
  },
  {
    names: "nodemon",
    valued: "-x --exec -w --watch -e --ext",
    does: all(opaque, (call) => call.values("-x", "--exec").forEach((source) => call.runShell(source))),
    examples: { "nodemon --exec 'rm a'": "opaque, delete a" },
  },
  {
    names: "wsl",
    valued: "-d --distribution -u --user --cd",
    stopsAtOperand: true,
    does: when("--unregister", can("infrastructure.destroy", "WSL distribution"), runsOperands()),
    examples: {
      "wsl -d Ubuntu rm a": "delete a",
      "wsl --unregister Ubuntu": "infrastructure.destroy:WSL distribution",
    },
  },
];
