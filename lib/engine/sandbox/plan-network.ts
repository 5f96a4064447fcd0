import { isLoopback, parseAddress } from "../effects/hosts";
import type { Constraint } from "../intent/constraint";
import { bareHost } from "../policy/matching/addresses";
import { usesCapability, type Terms } from "./terms";

interface Destination {
  host: string;
  port: number;
}

export interface NetworkPlan {
  /** They may be private addresses only if a person approved the command. */
  destinations: (Destination & { mayBePrivate: boolean })[];
  /** Any public address may be reached on the web's ports, as registries and forges send clients to many. */
  publicWeb: boolean;
  /** Names or globs that are refused, with their subdomains. */
  forbidden: string[];
}

const WEB_PORTS = [80, 443];
/** PostgreSQL, MySQL, Redis and MongoDB, whose clients name a host and leave the port out. */
const DATABASE_PORTS = [5432, 3306, 6379, 27_017];

const USES_REMOTES = /^git\.(?:fetch|push|force_push)$/;
const USES_WEB = /^(?:package|forge)\./;

/** The addresses of the remotes in a git configuration, where git reaches them over HTTP. */
function remotesIn(gitConfig: string): Destination[] {
  const urls = gitConfig.matchAll(/^[ \t]*(?:push)?url[ \t]*=[ \t]*"?(https?:\/\/[^\s"]+)/gim);
  return [...urls].flatMap(([, url = ""]) => {
    const { scheme, host, port } = parseAddress(url);
    return host === undefined ? [] : { host, port: port ?? (scheme === "http" ? 80 : 443) };
  });
}

export function forbiddenHosts(constraints: readonly Constraint[]): string[] {
  return constraints.flatMap(({ rule }) => (rule.type === "forbid_hosts" ? rule.hosts.map(bareHost) : []));
}

export function needsGitConfig(terms: Pick<Terms, "input">): boolean {
  return usesCapability(terms, USES_REMOTES);
}

/** Nothing, for a command whose own effects need no network. A grant alone opens none. */
export function planNetwork(terms: Pick<Terms, "input">, gitConfig = ""): NetworkPlan | undefined {
  const { effects, facts, intent } = terms.input;
  const usesDatabase = usesCapability(terms, /^database\./);
  const named = effects.flatMap((effect) => {
    if (effect.kind !== "network") return [];
    const host = bareHost(effect.host);
    const usual = usesDatabase && isLoopback(host) ? DATABASE_PORTS : WEB_PORTS;
    return (effect.port === undefined ? usual : [effect.port]).map((port) => ({ host, port }));
  });
  const destinations = [...named, ...(needsGitConfig(terms) ? remotesIn(gitConfig) : [])];
  const publicWeb = usesCapability(terms, USES_WEB);
  if (destinations.length === 0 && !publicWeb) return undefined;
  return {
    destinations: destinations.map((one) => ({ ...one, mayBePrivate: facts.approved === true })),
    publicWeb,
    forbidden: forbiddenHosts(intent.constraints),
  };
}
