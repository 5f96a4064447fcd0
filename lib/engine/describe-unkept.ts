const WORDS = {
  ignored: "git ignores it, or it holds dependencies or caches",
  repository: "it is a repository's own folder",
  too_large: "it is too large",
  special: "it is a socket, pipe or device",
  unreadable: "the server may not read it",
  unfinished: "it is an unfinished rebase, which `git rebase --quit` clears",
  busy: "it was being written",
};

/** Completes "No copy was kept, because …". */
export function describeUnkept(cause: keyof typeof WORDS): string {
  return WORDS[cause];
}
