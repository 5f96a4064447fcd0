import ipaddr from "ipaddr.js";

const METADATA_HOSTS = new Set(["metadata", "metadata.google.internal", "fd00:ec2::254", "100.100.100.200"]);

/** Without the trailing dot of a fully qualified name, or an address's brackets. */
export function bareHost(host: string): string {
  return host.toLowerCase().replace(/^\[|[\].]$/g, "");
}

/** The range that ipaddr.js gives an address, or undefined for a name. */
function rangeOf(host: string): string | undefined {
  const mayBeAddress = /^\d|:/.test(host);
  return mayBeAddress && ipaddr.isValid(host) ? ipaddr.process(host).range() : undefined;
}

/** Whether a connection to this host stays on the machine that makes it. */
export function isLoopback(host: string): boolean {
  if (host === "localhost" || host.endsWith(".localhost")) return true;
  const range = rangeOf(host);
  return range === "loopback" || range === "unspecified";
}

/** Loopback, private, link-local, and every other address that is not on the public internet. */
export function isPrivate(host: string): boolean {
  return isLoopback(host) || METADATA_HOSTS.has(host) || (rangeOf(host) ?? "unicast") !== "unicast";
}

/** Where a cloud machine is handed its credentials, in answer to a plain GET. */
export function isMetadataService(host: string): boolean {
  return METADATA_HOSTS.has(host) || rangeOf(host) === "linkLocal";
}
