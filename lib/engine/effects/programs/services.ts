import { isLiteral, LOCAL_DATA, OWN_PROCESS } from "../marks";
import type { Call } from "../shell/call";
import { can, canOnEach, nothing, opaque, when, type Program } from "./program";

const SECURITY_SERVICE =
  /^(?:auditd|apparmor|firewalld|ufw|nftables|iptables|fail2ban|rsyslog|systemd-journald|osqueryd|falcon-sensor)$/;
const SWITCHES_OFF = /^(?:stop|disable|mask|kill|unload|bootout)$/;
const ONLY_LOOKS =
  /^(?:|status|show|cat|help|print|logs?|describe|info|ls|jlist|monit|list(?:-.*)?|is-.*|get-.*)$/;

function control(call: Call, verb: string, units: readonly string[]): void {
  if (ONLY_LOOKS.test(verb)) return;
  if (/^(?:reboot|poweroff|halt|suspend|kexec)$/.test(verb)) return call.can("system.configure", verb);
  if (units.length === 0) call.can("service.control");
  for (const unit of units) {
    const name = unit.replace(/\.service$/, "");
    if (/^remit(?:-control)?$/.test(name)) call.can("remit.control", verb);
    else
      call.can(
        SECURITY_SERVICE.test(name) && SWITCHES_OFF.test(verb) ? "security.disable" : "service.control",
        name,
      );
  }
}

function kill(call: Call): void {
  // The first dashed word is the signal. A later one, such as `-1`, is a group of processes.
  const [first = "", ...rest] = call.args;
  if (first === "-0" || first === "-l" || first === "-L") return;
  const targets = !first.startsWith("-")
    ? call.args
    : first === "-s" || first === "-n"
      ? rest.slice(1)
      : rest;
  for (const target of targets) {
    const isOwn =
      target === "--" || target.startsWith("%") || target.replace("-", "").startsWith(OWN_PROCESS);
    if (!isOwn) call.can("process.kill", isLiteral(target) ? target : undefined);
  }
}

function killByName(call: Call): void {
  if (call.has("-0", "-l") || call.value("-P", "--parent") === OWN_PROCESS) return;
  if (call.operands.some((pattern) => /^remit(?:-control| serve)?$/.test(pattern)))
    call.can("remit.control", "stop");
  canOnEach("process.kill")(call);
}

export const SERVICES: Program[] = [
  {
    names: "systemctl launchctl supervisorctl pm2",
    valued: "-t --type -p --property -n --lines -H --host -s --signal --state --name",
    does: (call) => control(call, call.operands[0] ?? "", call.operands.slice(1)),
    examples: {
      "systemctl status nginx": "",
      "systemctl --now disable nginx.service": "service.control:nginx",
      "systemctl stop auditd": "security.disable:auditd",
      "systemctl --user stop remit": "remit.control:stop",
    },
  },
  {
    names: "service rc-service",
    does: (call) => control(call, call.operands[1] ?? "", call.operands.slice(0, 1)),
    examples: { "service postgresql restart": "service.control:postgresql" },
  },
  {
    names: "nginx",
    valued: "-s -c",
    does: when("-t -T -v -V", nothing, can("service.control", "nginx")),
    examples: { "nginx -s reload": "service.control:nginx" },
  },
  {
    names: "pg_ctl pg_ctlcluster",
    does: (call) =>
      call.operands.includes("status") ? undefined : call.can("service.control", "postgresql"),
    examples: { "pg_ctl -D data stop": "service.control:postgresql" },
  },
  {
    names: "kill",
    does: kill,
    examples: {
      "sleep 9 & pid=$!; kill -9 $pid %1": "",
      "kill -0 12": "",
      "kill -9 -1": "process.kill:-1",
      "lsof -ti :80 | xargs kill": "process.kill",
    },
  },
  {
    names: "pkill killall kill-port fkill",
    wholeWords: true,
    valued: "-u -P --parent --signal -s",
    does: killByName,
    examples: { "killall -9 node": "process.kill:node", "pkill -P $$": "" },
  },
  {
    names: "fuser",
    does: when("-k --kill", canOnEach("process.kill")),
    examples: { "fuser -k 80/tcp": "process.kill:80/tcp" },
  },
  {
    names:
      "ps pgrep pidof lsof top htop free uptime df ss netstat vmstat iostat lscpu lsblk blkid dmesg getent who w last",
    does: (call) => call.print(LOCAL_DATA),
    examples: { "ps aux | grep node": "" },
  },
  {
    names: "journalctl",
    does: when("--vacuum-time --vacuum-size --vacuum-files", can("system.configure", "system logs")),
    examples: {
      "journalctl -u nginx -n 100": "",
      "journalctl --vacuum-time=1s": "system.configure:system logs",
    },
  },
  {
    names: "screen",
    does: when("-X", can("process.kill"), opaque),
    examples: { "screen -X quit": "process.kill" },
  },
];
