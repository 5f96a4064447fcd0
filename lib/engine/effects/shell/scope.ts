import { UNKNOWN } from "../marks";
import { assertWithin } from "./limits";

export interface Variable {
  /** One value, or an array's elements. */
  values: readonly string[];
  exported: boolean;
  /** It was set on only some of the ways here, or from a search that may have found nothing. */
  maybeUnset?: boolean;
  /** When branches left different values in it, and `values` is therefore unknown: each that it could hold. */
  candidates?: readonly string[] | undefined;
}

const MOST_CANDIDATES = 8;

/** One shell's state. Forks share their variables until either side writes. */
export class Scope {
  /** Every folder that the shell could be in. */
  folders: readonly string[];
  previousFolders: readonly string[] = [UNKNOWN];
  folderStack: readonly (readonly string[])[] = [];
  /** Where the shell still is if a `cd` failed and nothing stopped the script. */
  strandedIn: string | undefined;
  /** Undefined when they are not known. */
  positional: readonly string[] | undefined;
  exitsOnError = false;
  /** Execution has left this branch, so its state does not outlive the branch. */
  ended = false;

  private variables: Map<string, Variable>;
  private sharesVariables = false;

  constructor(folders: readonly string[], variables = new Map<string, Variable>()) {
    this.folders = folders;
    this.variables = variables;
  }

  get(name: string): Variable | undefined {
    return this.variables.get(name);
  }

  entries(): Iterable<[string, Variable]> {
    return this.variables;
  }

  assign(name: string, values: readonly string[], exported = false): void {
    this.put(name, { values, exported: exported || (this.get(name)?.exported ?? false) });
  }

  /** Replaces a variable whole; `undefined` forgets it. */
  put(name: string, variable: Variable | undefined): void {
    if (this.sharesVariables) this.variables = new Map(this.variables);
    this.sharesVariables = false;
    if (variable) this.variables.set(name, variable);
    else this.variables.delete(name);
    assertWithin("variables", this.variables.size);
  }

  /** The state of a subshell or a branch. */
  fork(): Scope {
    const fork = new Scope(this.folders, this.variables);
    fork.adopt(this);
    fork.ended = false;
    return fork;
  }

  /** The state of a new shell process, which sees only what was exported. */
  spawn(positional: readonly string[] | undefined): Scope {
    const child = new Scope(
      this.folders,
      new Map([...this.variables].filter(([, { exported }]) => exported)),
    );
    child.strandedIn = this.strandedIn;
    child.positional = positional;
    return child;
  }

  isSameAs(other: Scope): boolean {
    return this.variables === other.variables && this.folders === other.folders;
  }

  /** Becomes what holds after either this branch or `other`. What they disagree on could be either. */
  join(other: Scope): void {
    if (other.ended) return;
    if (this.ended) return this.adopt(other);
    if (this.folders !== other.folders) {
      this.folders = [...new Set([...this.folders, ...other.folders])];
      assertWithin("possibleFolders", this.folders.length);
    }
    this.strandedIn ??= other.strandedIn;
    if (this.positional !== other.positional) this.positional = undefined;
    this.joinVariables(other);
  }

  /** As `join`, after a loop's second turn: a variable that is still taking new values could come to hold any. */
  widen(other: Scope): void {
    const before = this.fork();
    this.join(other);
    for (const [name, variable] of this.variables) {
      const known = before.get(name)?.candidates?.length ?? 0;
      if (variable.candidates && variable.candidates.length > known) {
        this.put(name, { ...variable, candidates: [...new Set([...variable.candidates, UNKNOWN])] });
      }
    }
  }

  joinVariables(other: Scope): void {
    if (this.variables === other.variables) return;
    for (const name of new Set([...this.variables.keys(), ...other.variables.keys()])) {
      const [mine, theirs] = [this.get(name), other.get(name)];
      if (mine !== theirs) this.put(name, either(mine, theirs));
    }
  }

  private adopt(other: Scope): void {
    this.variables = other.variables;
    this.sharesVariables = other.sharesVariables = true;
    this.folders = other.folders;
    this.previousFolders = other.previousFolders;
    this.folderStack = other.folderStack;
    this.strandedIn = other.strandedIn;
    this.positional = other.positional;
    this.exitsOnError = other.exitsOnError;
    this.ended = other.ended;
  }
}

function either(one: Variable | undefined, other: Variable | undefined): Variable | undefined {
  if (!one || !other) {
    const only = one ?? other;
    return only && { ...only, maybeUnset: true };
  }
  const exported = one.exported && other.exported;
  const maybeUnset = one.maybeUnset === true || other.maybeUnset === true;
  if (one.values.length > 1 || other.values.length > 1) {
    return { values: one.values === other.values ? one.values : [UNKNOWN], exported, maybeUnset };
  }
  const candidates = [...new Set([one, other].flatMap((each) => each.candidates ?? each.values[0] ?? ""))];
  if (candidates.length === 1) return { values: candidates, exported, maybeUnset };
  return {
    values: [UNKNOWN],
    exported,
    maybeUnset,
    candidates: candidates.length <= MOST_CANDIDATES ? candidates : undefined,
  };
}
