// The clients are other people's programs that call home, so they only ever run where there is no way out.
import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

/** `ip` is often in a folder that an ordinary user's PATH leaves out. */
const WITH_LOOPBACK = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';

function unshare(command, options) {
  const user = process.getuid?.() === 0 ? [] : ["--user", "--map-root-user"];
  return spawnSync("unshare", [...user, "--net", "sh", "-c", WITH_LOOPBACK, "sh", ...command], options);
}

/** Throws, with the cause, where no network namespace can be made. */
export function checkIsolation() {
  const { status, error, stderr } = unshare(["true"], { encoding: "utf8" });
  if (status === 0) return;
  throw new Error(
    `The clients run only in a network namespace, and none could be made: ${error?.message ?? stderr.trim()}\n` +
      "That takes Linux with `unshare` and `ip`, and either root or permission to make user namespaces.",
  );
}

/** Runs the command in a new network namespace that has only loopback, and returns its exit status. */
export const runIsolated = (command) => unshare(command, { stdio: "inherit" }).status ?? 1;

export function assertIsolated() {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some(({ internal }) => !internal))
    throw new Error("The clients must not run with a network. Use `npm run test:clients`.");
}
