import type { ActionOf } from "../../action";
import { touchNamedFile } from "../actions/named-file";
import type { Environment, FileAccess, Place } from "../effect";
import type { EffectList } from "../effect-list";
import { environmentOf } from "../environment";
import { excerpt, withoutForgedMarks } from "../marks";
import { looksLikeFile, placedPath } from "../paths";

const PLACE_ARGUMENTS = ["environment", "env", "context", "namespace", "database", "project"];

/** A call of an MCP tool while its effects are worked out. */
export class ToolCall {
  readonly server: string;
  readonly tool: string;
  readonly given: Readonly<Record<string, unknown>>;
  environment: Environment | undefined;

  constructor(
    readonly action: ActionOf<"mcp_call">,
    readonly place: Place,
    readonly effects: EffectList,
  ) {
    ({ server: this.server, tool: this.tool, arguments: this.given } = action.parameters);
    const places = PLACE_ARGUMENTS.map((name) => this.text(name) ?? "");
    this.environment = environmentOf([this.server, ...places], place.environments);
  }

  /** Grants are matched against it, so it is never shortened. */
  get target(): string {
    return `${this.server}/${this.tool}`;
  }

  /** The first of these arguments that is text or a number. */
  text(...names: string[]): string | undefined {
    const value = names
      .map((name) => this.given[name])
      .find((each) => /^(?:string|number)$/.test(typeof each));
    return value === undefined ? undefined : withoutForgedMarks(`${value as string | number}`);
  }

  /** With `mapped`, the other effects say all that a change does, and it needs no leave of its own. */
  use(access: "read" | "write", mapped = false): void {
    const { target, environment } = this;
    this.effects.add({
      kind: "capability",
      name: `mcp.${access}`,
      target,
      ...(environment && { environment }),
      ...(mapped && access === "write" && { mapped }),
    });
  }

  /** Where a server may start a relative path is not known, so each place that it might counts. */
  placesOf(path: string): string[] {
    const folders = [this.place.workspace, ...(this.action.hints?.folders ?? [])];
    return [...new Set(folders.map((workspace) => placedPath(path, { ...this.place, workspace })))];
  }

  /** The paths in an argument, which may be a list. With `whole`, a folder counts with all that is in it. */
  touch(argument: string, accesses: readonly FileAccess[], whole = false): void {
    for (const path of [this.given[argument]].flat()) {
      if (typeof path !== "string" || path === "" || path.includes("\0")) {
        this.unresolved(argument, "a path");
        continue;
      }
      for (const placed of this.placesOf(path))
        for (const access of accesses)
          touchNamedFile(this.effects, access, placed, whole && !looksLikeFile(path));
    }
  }

  unresolved(argument: string, expected: string): void {
    this.effects.unknown(
      "unresolved",
      `call ${excerpt(this.tool)} with a ${argument} that is not ${expected}`,
    );
  }
}

/** False, having added nothing, when the call is not one of those that it knows. */
export type ToolFamily = (call: ToolCall) => boolean;
