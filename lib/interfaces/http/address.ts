import { hostname, networkInterfaces } from "node:os";
import type { Config } from "../../platform/config";

const LOOPBACK = ["localhost", "127.0.0.1", "::1"];
const EVERY_INTERFACE = ["0.0.0.0", "::"];

export interface Address {
  /** Where this machine reaches the server. */
  url: string;
  /** Where people reach it. */
  publicUrl: string;
  /** Every name and address that means this server: lower case, without port or brackets. */
  hosts: string[];
  port: number;
}

/** The host of `name`, `name:port` or `[address]:port`. */
export function bareHost(authority: string): string {
  const lower = authority.toLowerCase();
  return lower.startsWith("[") ? lower.slice(1, lower.indexOf("]")) : lower.replace(/:\d*$/, "");
}

export function isLoopback(authority: string): boolean {
  return LOOPBACK.includes(bareHost(authority));
}

export function describeAddress(config: Config, port: number): Address {
  const everywhere = EVERY_INTERFACE.includes(config.host);
  const host = everywhere ? "127.0.0.1" : config.host.toLowerCase();
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
  const publicUrl = config.publicUrl ?? url;
  const own = everywhere ? [config.host, hostname().toLowerCase(), ...interfaceAddresses()] : [];
  const named = [new URL(publicUrl).host, ...config.allowedHosts].map(bareHost);
  return { url, publicUrl, port, hosts: [...new Set([...LOOPBACK, host, ...own, ...named])] };
}

function interfaceAddresses(): string[] {
  return Object.values(networkInterfaces()).flatMap((addresses = []) =>
    addresses.map(({ address }) => address),
  );
}
