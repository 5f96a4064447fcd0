import picomatch from "picomatch";
import type { Named } from "./checkpoints";

/** `on_the_way` is a folder above something named, and `below` lies in a named folder that is written, not deleted. */
export type Relation = "named" | "on_the_way" | "below";

type Matcher = (name: string) => boolean;

function matcherOf(pattern: string, glob: boolean | undefined): Matcher {
  if (!glob) return (name) => name === pattern;
  const matches = picomatch(pattern, { dot: true, noextglob: true, nonegate: true });
  return (name) => name === pattern || matches(name);
}

function compile({ path, glob, below }: Named): (names: readonly string[]) => Relation | undefined {
  const patterns = path.split("/").filter(Boolean);
  const matchers = patterns.map((pattern) => matcherOf(pattern, glob));
  const anyDepth = glob ? patterns.indexOf("**") : -1;
  const fixed = anyDepth < 0 ? matchers : matchers.slice(0, anyDepth);
  const inside: Relation | undefined = below && (below === "delete" ? "named" : "below");
  const matchesWhole = anyDepth < 0 ? undefined : matcherOf(path, true);

  return (names) => {
    if (!fixed.every((matches, depth) => depth >= names.length || matches(names[depth] ?? "")))
      return undefined;
    if (names.length < fixed.length) return "on_the_way";
    if (!matchesWhole) return names.length === fixed.length ? "named" : inside;
    // `**` alone is no reason to go into an ignored folder, or every search would take in node_modules.
    if (names.length === fixed.length) return "on_the_way";
    if (matchesWhole(names.join("/"))) return "named";
    return names.some((_name, depth) => depth > 0 && matchesWhole(names.slice(0, depth).join("/")))
      ? inside
      : undefined;
  };
}

/** Tells how a path stands to what an action names. */
export function relationTo(named: readonly Named[]): (path: string) => Relation | undefined {
  let relations: ReturnType<typeof compile>[] | undefined;
  return (path) => {
    const names = path.split("/");
    const found = (relations ??= named.map(compile)).map((relationOf) => relationOf(names));
    return (["named", "on_the_way", "below"] as const).find((relation) => found.includes(relation));
  };
}

/** Whether an action that names these was predicted to touch the path. */
export function touchedBy(named: readonly Named[]): (path: string) => boolean {
  const relationOf = relationTo(named);
  return (path) => ["named", "below"].includes(relationOf(path) ?? "");
}
