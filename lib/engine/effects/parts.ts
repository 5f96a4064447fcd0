/**
 * The words in which an effect says which part of a capability it uses, and a grant's `targets` which parts were
 * asked for. They are stored and shown to people: never reword one.
 */
export const PART = {
  file: (path: string): string => `file ${path}`,
  branch: (name: string): string => `branch ${name}`,
  table: (name: string): string => `table ${name}`,
  database: (name: string): string => `database ${name}`,
  numbered: (number: string): string => `#${number}`,
  unnumbered: "one that the command does not number",
  removal: (name: string): string => `removal of ${name}`,
  inRepository: (part: string, repository: string): string => `${part} in ${repository}`,
  workingTree: "the working tree",
  oneStash: "one stash",
  allStashes: "all stashes",
  untracked: "untracked files",
  ignored: "ignored files",
  workingBranch: "a working branch",
  unnamedBranch: "a branch that the command does not name",
  allBranches: "all branches",
  allTags: "all tags",
  installation: "installation",
  fullUpgrade: "a full upgrade",
  processById: "a process by its id",
  creating: "creating",
  commenting: "commenting",
  editing: "editing",
  closing: "closing",
  approving: "approving",
} as const;
