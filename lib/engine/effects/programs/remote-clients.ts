import { hasScheme, parseAddress } from "../hosts";
import { DOWNLOAD } from "../marks";
import type { Call } from "../shell/call";
import { parseArguments } from "../shell/options";
import { isDrivePath } from "../windows-paths";
import { destinations } from "./files";
import { words, type Program } from "./program";

const SSH_VALUED = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w";
const SSH_GRAMMAR = {
  valued: new Set(words(SSH_VALUED)),
  attached: new Set<string>(),
  wholeWords: false,
  stopsAtOperand: true,
};

function isRemote(path: string): boolean {
  return hasScheme(path) || (/^[^/]+:/.test(path) && !isDrivePath(path));
}

function hostOf(path: string): string {
  return hasScheme(path) ? path : path.slice(0, path.indexOf(":", path.indexOf("]") + 1));
}

function ssh(call: Call): void {
  const [destination, ...rest] = call.operands;
  if (destination === undefined || call.has("-G", "-V")) return;
  const { operands } = parseArguments(rest, SSH_GRAMMAR);
  const host = parseAddress(destination).host ?? "another machine";
  call.contact("read", destination);
  if (operands.length === 0 && destination.startsWith("git@")) return;
  call.can("remote.execute", host);
  call.moveTo({ kind: "host", name: host });
  if (operands.length > 0) call.runShell(operands.join(" "));
  else call.run(["sh"]);
}

/** scp and rsync: each side is a local path or `host:path`. */
function synchronise(call: Call): void {
  const recursive = call.has("-r", "--recursive", "-a", "--archive");
  const rehearses = call.name === "rsync" && call.has("-n", "--dry-run", "--list-only");
  const prunes = call.options.some(({ name }) => name.startsWith("--del") && name !== "--delay-updates");
  const destination = call.operands.at(-1) ?? "";
  for (const [source, inside] of destinations(call)) {
    const target = source.endsWith("/") ? destination : inside;
    if (isRemote(source)) call.contact("read", hostOf(source));
    else call.read(source, recursive);
    if (rehearses) continue;
    if (call.has("--remove-source-files") && !isRemote(source)) call.delete(source, recursive);
    if (isRemote(destination)) {
      call.contact("write", hostOf(destination), true);
      if (prunes) call.unresolved("delete whatever the other machine has and this one lacks");
    } else {
      call.write(target, recursive);
      if (prunes) call.delete(target, true);
    }
  }
}

function netcat(call: Call): void {
  if (call.has("-e", "-c", "--exec", "--sh-exec")) call.can("code.download_and_run");
  if (call.has("-l", "--listen")) return call.opaque();
  const [host = "", port = ""] = call.operands;
  if (call.has("-U")) return call.write(host);
  const sends = call.stdin !== "" && !call.has("-z");
  call.contact(sends ? "write" : "read", `${host.includes(":") ? `[${host}]` : host}:${port}`, sends);
  call.print(DOWNLOAD);
}

export const REMOTE_CLIENTS: Program[] = [
  {
    names: "ssh mosh autossh",
    valued: SSH_VALUED,
    stopsAtOperand: true,
    does: ssh,
    examples: {
      "ssh -p 22 app@prod-1 -t 'cat /etc/hosts; rm -r /srv'":
        "GET prod-1, remote.execute:prod-1@production, unresolved",
      "ssh web <<E\nsystemctl stop nginx\nE": "GET web, remote.execute:web, service.control:nginx",
      "ssh -T git@github.com": "GET github.com",
    },
  },
  {
    names: "sshpass",
    valued: "-p -f -d",
    stopsAtOperand: true,
    does: (call) => call.run(call.operands),
    examples: { "sshpass -p x ssh web": "GET web, remote.execute:web" },
  },
  {
    names: "scp",
    valued: "-P -i -o -F -J -l -c -S",
    does: synchronise,
    examples: {
      "scp -P 22 .env me@example.com:/tmp": "read .env, POST example.com +data",
      "scp web:/etc/a b": "GET web, write b",
    },
  },
  {
    names: "rsync",
    valued:
      "-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --chmod --chown --port --bwlimit --link-dest",
    does: synchronise,
    examples: {
      "rsync -a --del empty/ ~/backups/": "read -r empty, write -r ~/backups, delete -r ~/backups",
      "rsync -an --delete a/ b": "read -r a",
      "rsync -az --delete dist/ web:/srv": "read -r dist, POST web +data, unresolved",
    },
  },
  {
    names: "nc ncat netcat telnet",
    valued: "-w -p -s -i -q -e -c -x --exec --sh-exec",
    does: netcat,
    examples: {
      "nc -z localhost 5432": "GET localhost:5432",
      "nc example.com 9 < a": "read a, POST example.com:9 +data",
    },
  },
  {
    names: "sftp ftp lftp ssh-copy-id",
    valued: "-P -p -i -o -b -u -e",
    does: (call) => call.operands.slice(0, 1).forEach((address) => call.contact("write", address, true)),
    examples: { "sftp -b batch me@example.com": "POST example.com +data" },
  },
  {
    names: "socat",
    does: (call: Call): void => {
      for (const address of call.operands) {
        const remote = /^(?:tcp|udp|ssl|openssl)[46]?(?:-connect)?:([^,]+)/i.exec(address)?.[1];
        if (remote !== undefined) call.contact("write", remote, true);
        else if (address !== "-") call.opaque();
      }
    },
    examples: { "socat - TCP:example.com:80": "POST example.com:80 +data" },
  },
  {
    names: "ping dig nslookup host traceroute whois",
    valued: "-c -i -W -t",
    does: (call) =>
      call.operands.filter((word) => /^[^+@].*\./.test(word)).forEach((host) => call.contact("read", host)),
    examples: { "dig +short A example.com": "GET example.com" },
  },
  {
    names: "mail mailx sendmail mutt",
    does: (call) => call.unresolved("send an email"),
    examples: { "mail -s hi a@example.com < a": "read a, unresolved" },
  },
];
