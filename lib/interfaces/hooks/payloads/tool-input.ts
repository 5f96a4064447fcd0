import { z } from "zod";
import { invalidField } from "../../../features/use-case/parse-input";

const ABSOLUTE = /^(?:[/\\]|~(?:[/\\]|$)|[A-Za-z]:[/\\])/;
const PATH_NAMES = ["file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file"];

const membersSchema = z.record(z.string(), z.unknown()).catch({});

/** A tool's arguments. Each is looked up under all the names that clients give it. */
export class ToolInput {
  readonly members: Record<string, unknown>;

  constructor(
    private readonly tool: string,
    readonly given: unknown,
    readonly cwd: string,
    /** What the client makes of a path before it uses it. */
    private readonly readPath = (path: string): string => path,
  ) {
    this.members = membersSchema.parse(given);
  }

  text(...names: string[]): string | undefined {
    return names.map((name) => this.members[name]).find((value) => typeof value === "string");
  }

  /** Members that hold one text, or a list of them. */
  texts(...names: string[]): string[] {
    return names
      .flatMap((name) => this.members[name])
      .filter((value) => typeof value === "string" && value !== "") as string[];
  }

  /** A tool that Remit knows is never judged on a guess at what it lacks. */
  required(what: string, value: string | undefined): string {
    if (!value) throw invalidField(`The input of ${this.tool.slice(0, 100)}`, `has no ${what}`);
    return value;
  }

  /** Not normalised, since a `..` after a link leads elsewhere than it seems to. */
  place(given: string): string {
    const path = this.readPath(given);
    return ABSOLUTE.test(path) ? path : `${this.cwd.replace(/\/$/, "")}/${path}`;
  }

  path(): string {
    const [path, ...others] = new Set(this.texts(...PATH_NAMES));
    // The client would use one of them, and Remit might judge the other.
    if (others.length > 0) throw invalidField(`The input of ${this.tool.slice(0, 100)}`, "names two paths");
    return this.place(this.required("path", path));
  }

  /** The folder that the call names, or else the one that the client is in. */
  folder(...names: string[]): string {
    const named = this.text(...names);
    return named ? this.place(named) : this.cwd;
  }

  list(name: string): ToolInput[] | undefined {
    const items = this.members[name];
    return Array.isArray(items) ? items.map((item) => new ToolInput(this.tool, item, this.cwd)) : undefined;
  }
}
