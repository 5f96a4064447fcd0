import { isLoopback } from "../hosts";
import { isTemporary } from "../paths";
import type { Call } from "../shell/call";
import { byPhrase, can, opaque, when, type Program } from "./program";

const EVERY_ADDRESS = /^(?:0\.0\.0\.0|::)$/;

const opensTunnel = can("system.configure", "public tunnel");

/** A preview is ordinary. Opening the whole project to the network by name is not, nor is serving what lies outside it. */
export function servesFolder(
  call: Call,
  folder = ".",
  address: string | undefined = call.value("-b", "--bind", "-a", "--host"),
): void {
  call.opaque();
  if (address !== undefined && !EVERY_ADDRESS.test(address) && isLoopback(address)) return;
  const path = call.locate(folder);
  const isProject = path === call.frame.analysis.place.workspace;
  if (isProject ? address !== undefined : !call.isInWorkspace(folder) && !isTemporary(path))
    call.can("system.configure", "a folder shared with the network");
}

export const SHARING: Program[] = [
  {
    names: "http.server",
    valued: "-b --bind -d --directory",
    does: (call) => servesFolder(call, call.value("-d", "--directory")),
    examples: {
      "python -m http.server 8000": "opaque",
      "python -m http.server -b 0.0.0.0 -d dist": "opaque",
      "python -m http.server -b 0.0.0.0": "opaque, system.configure:a folder shared with the network",
      "cd ~ && python -m http.server": "opaque, system.configure:a folder shared with the network",
    },
  },
  {
    names: "http-server serve live-server miniserve",
    valued: "-a --host -p --port -l --listen -c",
    does: (call) => servesFolder(call, call.operands[0]),
    examples: { "http-server ~ -p 80": "opaque, system.configure:a folder shared with the network" },
  },
  {
    names: "ngrok cloudflared localtunnel",
    does: opensTunnel,
    examples: { "ngrok http 3000": "system.configure:public tunnel" },
  },
  {
    names: "lt",
    does: when("-p --port", opensTunnel, opaque),
    examples: { "lt --port 3000": "system.configure:public tunnel" },
  },
  {
    names: "tailscale bore zrok devtunnel",
    does: byPhrase({ status: opaque, "funnel, serve, local, share, host": opensTunnel }),
    examples: { "tailscale funnel 3000": "system.configure:public tunnel", "tailscale status": "opaque" },
  },
];
