import { UNKNOWN } from "../marks";
import { assertWithin } from "./limits";

export interface Variable {
  /** One value, or an array's elements. */
  values: readonly string[];
  exported: boolean;
  /** It was set on only some of the ways here. */
  maybeUnset?: boolean;
}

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

  /** Becomes what holds after either this branch or `other`. What they disagree on is no longer known. */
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
  const agree =
    one.values.length === other.values.length && one.values.every((value, at) => value === other.values[at]);
  return {
    values: agree ? one.values : [UNKNOWN],
    exported: one.exported && other.exported,
    maybeUnset: one.maybeUnset === true || other.maybeUnset === true,
  };
}
