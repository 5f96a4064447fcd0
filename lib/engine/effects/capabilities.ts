import type { RiskLevel } from "../risk";

export interface Capability {
  /** Completes "The agent wants to …". */
  phrase: string;
  /** Outside production. `low` ones are everyday development, and the `coding` profile holds them. */
  risk: RiskLevel;
  riskInProduction: RiskLevel;
  /** False when work is lost, or when others may already have seen the change or acted on it. */
  reversible: boolean;
}

function capability(phrase: string, risk: RiskLevel, traits: Partial<Capability> = {}): Capability {
  return { phrase, risk, riskInProduction: risk === "critical" ? risk : "high", reversible: true, ...traits };
}

const IRREVERSIBLE = { reversible: false } as const;
const DESTROYS_DATA = { reversible: false, riskInProduction: "critical" } as const;

/** Everything that an action can do besides touching files and hosts. Names are stored: never rename one. */
export const CAPABILITIES = {
  "git.commit": capability("commit to the local repository", "low"),
  "git.local": capability("change local branches, the index or stashes without losing work", "low"),
  "git.fetch": capability("read from the repository's own remotes", "low"),
  "git.push": capability("push commits", "medium", IRREVERSIBLE),
  "git.force_push": capability("overwrite or delete history on a remote", "high", IRREVERSIBLE),
  "git.discard": capability("discard uncommitted or unmerged work", "medium", IRREVERSIBLE),
  "git.rewrite": capability("rewrite or prune the repository's history", "medium", IRREVERSIBLE),
  "git.skip_hooks": capability("skip the repository's commit or push checks", "medium"),
  "forge.read": capability("read issues, pull requests and checks", "low"),
  "forge.write": capability("open or comment on pull requests and issues", "medium", IRREVERSIBLE),
  "forge.merge": capability("merge a pull request", "medium", IRREVERSIBLE),
  "forge.admin": capability("delete or reconfigure a hosted repository", "high", IRREVERSIBLE),
  "package.install": capability("install or remove project dependencies", "low"),
  "package.install_global": capability("install or remove software for the whole machine", "medium"),
  "package.publish": capability("publish a package or release", "high", IRREVERSIBLE),
  "package.unpublish": capability("withdraw a published package", "high", IRREVERSIBLE),
  "database.read": capability("query a database", "low"),
  "database.write": capability("change a database's rows or schema", "medium", IRREVERSIBLE),
  "database.destroy": capability("destroy a database's data", "high", DESTROYS_DATA),
  "infrastructure.read": capability("inspect clusters or cloud resources", "low"),
  "infrastructure.change": capability("change clusters or cloud resources", "medium"),
  "infrastructure.destroy": capability("destroy clusters, volumes or cloud resources", "high", DESTROYS_DATA),
  "release.deploy": capability("deploy", "medium", IRREVERSIBLE),
  "service.control": capability("start, stop or reconfigure system services", "medium"),
  "process.kill": capability("end processes that it may not have started", "medium"),
  "system.elevate": capability("act as another user, such as root", "medium"),
  "system.configure": capability("change the machine's settings, users or schedules", "medium"),
  "disk.destroy": capability("format or overwrite a disk", "high", DESTROYS_DATA),
  "remote.execute": capability("run commands on another machine", "medium"),
  "code.download_and_run": capability("run code straight from the network", "medium"),
  "secret.read": capability("read credentials", "medium"),
  "security.disable": capability("switch off a security or audit control", "critical", IRREVERSIBLE),
  "mcp.read": capability("read through an MCP tool", "low"),
  "mcp.write": capability("make changes through an MCP tool", "medium", IRREVERSIBLE),
  "remit.control": capability("operate Remit itself", "critical"),
} as const satisfies Record<string, Capability>;

export type CapabilityName = keyof typeof CAPABILITIES;

export function isCapabilityName(name: string): name is CapabilityName {
  return Object.hasOwn(CAPABILITIES, name);
}
