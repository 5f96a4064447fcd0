import ipaddr from "ipaddr.js";

/** Whether a URL's host is this machine, so that what is sent to it crosses no network. */
export function staysOnThisMachine({ hostname }: URL): boolean {
  const host = hostname.toLowerCase().replace(/^\[|\]$/g, "");
  return host === "localhost" || (ipaddr.isValid(host) && ipaddr.process(host).range() === "loopback");
}
