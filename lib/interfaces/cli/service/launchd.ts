import path from "node:path";
import type { Surroundings } from "../connect/surroundings";
import { MARK, type ServiceManager } from "./service-manager";
import type { ServiceSettings } from "./service-settings";

const LABEL = "remit";

type Value = string | boolean | string[] | { [key: string]: Value };

const escaped = (text: string): string => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function toXml(value: Value): string[] {
  if (typeof value === "boolean") return [`<${value}/>`];
  if (typeof value === "string") return [`<string>${escaped(value)}</string>`];
  const [tag, lines] = Array.isArray(value)
    ? ["array", value.flatMap(toXml)]
    : [
        "dict",
        Object.entries(value).flatMap(([key, inner]) => [`<key>${escaped(key)}</key>`, ...toXml(inner)]),
      ];
  return [`<${tag}>`, ...lines.map((line) => `  ${line}`), `</${tag}>`];
}

/** It holds the link that creates the first admin, so it is kept where only the server's user can read. */
const logFile = ({ dataDir }: ServiceSettings): string => path.join(dataDir, "server.log");

function plistText(settings: ServiceSettings, user: string | undefined): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
    `<!-- ${MARK} -->`,
    '<plist version="1.0">',
    ...toXml({
      Label: LABEL,
      ProgramArguments: settings.command,
      ...(user !== undefined && { UserName: user }),
      EnvironmentVariables: { ...settings.open, ...settings.secret },
      RunAtLoad: true,
      KeepAlive: { SuccessfulExit: false },
      StandardOutPath: logFile(settings),
      StandardErrorPath: logFile(settings),
    }),
    "</plist>",
    "",
  ].join("\n");
}

export function launchd({ home, uid }: Surroundings, isSystem: boolean): ServiceManager {
  const folder = isSystem ? "/Library/LaunchDaemons" : path.join(home, "Library", "LaunchAgents");
  const file = path.join(folder, `${LABEL}.plist`);
  const domain = isSystem ? "system" : `gui/${uid}`;
  const stop: ServiceManager["stop"] = [
    { command: ["launchctl", "bootout", `${domain}/${LABEL}`], mayFail: true },
  ];
  return {
    // launchd has no separate file for secrets, so the whole of this one is private.
    files: [
      { path: file, write: (settings, user) => ({ text: plistText(settings, user), readers: "secret" }) },
    ],
    systemDataDir: "/Library/Application Support/remit",
    // `bootout` returns before the old server has gone, and until then `bootstrap` fails.
    start: [...stop, { command: ["launchctl", "bootstrap", domain, file], retries: true }],
    stop,
    afterRemoval: [],
    notes: (settings) => [`Its log, with the link that creates the first admin: ${logFile(settings)}`],
  };
}
