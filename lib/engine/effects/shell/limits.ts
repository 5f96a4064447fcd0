/** Bounds on the work spent on one action. Past any of them the action is `unreadable`, which asks. */
export const SHELL_LIMITS = {
  /** Characters in the command as it was sent. */
  commandChars: 500_000,
  /** Characters that the parser may have to read again, once for each substitution that they could be inside. */
  rescannedChars: 1_000_000,
  /** Blocks, substitutions, functions and wrappers inside one another. */
  nestingDepth: 100,
  /** Commands evaluated, counting each turn of a loop. */
  commands: 10_000,
  /** Words that one word's braces expand to. */
  braceWords: 4096,
  /** Characters handled in all, counting text again each time that it is expanded, piped or looped over. */
  expandedChars: 8_000_000,
  variables: 500,
  /** Folders that the shell could be in after branches that each change folder. */
  possibleFolders: 16,
  effects: 1000,
} as const;

type ShellLimit = keyof typeof SHELL_LIMITS;

const UNITS: Record<ShellLimit, string> = {
  commandChars: "characters in a command",
  rescannedChars: "characters inside nested substitutions",
  nestingDepth: "levels of nesting",
  commands: "commands",
  braceWords: "words from one brace expansion",
  expandedChars: "characters once expanded",
  variables: "variables",
  possibleFolders: "possible working folders",
  effects: "effects",
};

/** Ends an analysis. Its message completes "This would …". */
export class LimitExceeded extends Error {
  constructor(limit: ShellLimit) {
    super(`go past the limit of ${SHELL_LIMITS[limit]} ${UNITS[limit]}, so it cannot be read in full`);
  }
}

export function assertWithin(limit: ShellLimit, amount: number): void {
  if (amount > SHELL_LIMITS[limit]) throw new LimitExceeded(limit);
}

/** What one analysis has used of its limits. */
export class Budget {
  private commands = 0;
  private chars = 0;
  private rescanned = 0;
  private depth = 0;

  countCommand(): void {
    assertWithin("commands", ++this.commands);
  }

  countChars(amount: number): void {
    assertWithin("expandedChars", (this.chars += amount));
  }

  countRescanned(amount: number): void {
    assertWithin("rescannedChars", (this.rescanned += amount));
  }

  nested<Result>(work: () => Result): Result {
    assertWithin("nestingDepth", ++this.depth);
    const result = work();
    this.depth--;
    return result;
  }
}
