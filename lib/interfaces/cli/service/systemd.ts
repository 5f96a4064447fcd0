import path from "node:path";
import { settingsFolder } from "../../hooks/saved-connection";
import { configFolder, type Surroundings } from "../connect/surroundings";
import { MARK, type ServiceManager, type Step } from "./service-manager";
import type { ServiceSettings } from "./service-settings";

const UNIT = "remit.service";

const literal = (text: string): string => text.replaceAll("%", "%%");
const quoted = (text: string): string => `"${literal(text).replace(/["\\]/g, "\\$&")}"`;

function unitText(settings: ServiceSettings, secretsFile: string, user: string | undefined): string {
  const hasSecrets = Object.keys(settings.secret).length > 0;
  return [
    `# ${MARK}`,
    "[Unit]",
    "Description=Remit",
    ...(user === undefined ? [] : ["After=network.target"]),
    // While the server is down every tool call is denied, so systemd must never give up on it.
    "StartLimitIntervalSec=0",
    "",
    "[Service]",
    // After `:`, a `$` means itself.
    `ExecStart=${quoted(`:${settings.command[0]}`)} ${settings.command.slice(1).map(quoted).join(" ")}`,
    ...(user === undefined ? [] : [`User=${user}`]),
    ...Object.entries(settings.open).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
    // This path is read as a glob.
    ...(hasSecrets ? [`EnvironmentFile=${literal(secretsFile).replace(/[*?[\]\\]/g, "\\$&")}`] : []),
    "Restart=on-failure",
    "RestartSec=2",
    // Status 2 is a bad setting, which no restart mends.
    "RestartPreventExitStatus=2",
    "",
    "[Install]",
    `WantedBy=${user === undefined ? "default" : "multi-user"}.target`,
    "",
  ].join("\n");
}

/** Anyone can read a unit's `Environment=` from systemd, whatever the mode of its file. */
function secretsText({ secret }: ServiceSettings): string | undefined {
  const lines = Object.entries(secret).map(
    ([name, value]) => `${name}="${value.replace(/["\\`$]/g, "\\$&")}"\n`,
  );
  return lines.length === 0 ? undefined : `# ${MARK}\n${lines.join("")}`;
}

export function systemd(here: Surroundings, isSystem: boolean): ServiceManager {
  const unitFolder = isSystem ? "/etc/systemd/system" : path.join(configFolder(here), "systemd", "user");
  const secretsFile = path.join(isSystem ? "/etc/remit" : settingsFolder(here.home), "server.env");
  const scope = isSystem ? [] : ["--user"];
  const systemctl = (...words: string[]): Step => ({ command: ["systemctl", ...scope, ...words] });
  return {
    files: [
      { path: secretsFile, write: (settings) => ({ text: secretsText(settings), readers: "secret" }) },
      {
        path: path.join(unitFolder, UNIT),
        write: (settings, user) => ({
          text: unitText(settings, secretsFile, user),
          readers: isSystem ? "everyone" : "own",
        }),
      },
    ],
    systemDataDir: "/var/lib/remit",
    start: [systemctl("daemon-reload"), systemctl("enable", UNIT), systemctl("restart", UNIT)],
    stop: [systemctl("disable", "--now", UNIT)],
    afterRemoval: [systemctl("daemon-reload")],
    notes: () => [
      `Its log, with the link that creates the first admin: ${["journalctl", ...scope, "-u", UNIT].join(" ")}`,
      ...(isSystem ? [] : ["To keep it running while you are logged out: loginctl enable-linger"]),
    ],
  };
}
