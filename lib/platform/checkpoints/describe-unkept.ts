import type { UnkeptCause } from "./entry";

const WORDS: Record<UnkeptCause, string> = {
  ignored: "git ignores it, and the action did not name it",
  repository: "it is a repository's own folder",
  too_large: "it is too large to keep",
  special: "it is a socket, a pipe or a device",
  unreadable: "the server may not read it",
  busy: "it was being written",
};

export function describeUnkept(cause: UnkeptCause): string {
  return WORDS[cause];
}
