import { expandBraces } from "./braces";
import { nameCovers, parseName, type Wildcard } from "./wildcard";

/** Hosts, capabilities or targets, or globs over them. Case is ignored, and `*` spans dots and slashes. */
export class NameSet {
  readonly #literals = new Set<string>();
  readonly #wildcards: Wildcard[] = [];

  constructor(patterns: readonly string[]) {
    for (const text of patterns.flatMap(expandBraces)) {
      const pattern = parseName(text.toLowerCase());
      if (typeof pattern === "string") this.#literals.add(pattern);
      else this.#wildcards.push(pattern);
    }
  }

  matches(name: string): boolean {
    const folded = name.toLowerCase();
    return this.#literals.has(folded) || this.#wildcards.some((pattern) => nameCovers(pattern, folded));
  }

  /** Whether the name is spelled out, and not merely matched by a glob. */
  names(name: string): boolean {
    return this.#literals.has(name.toLowerCase());
  }
}
