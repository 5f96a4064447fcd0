import { compileCondition } from "../conditions/condition";
import { didYouMean } from "../nearest";
import { error, warning, type Fault, type Path } from "../problem";
import type { InvariantEntry } from "../schema/invariant";
import type { Audience } from "../schema/parts";
import type { WorldModel } from "../world-model";
import type { Surroundings } from "./installation";

export function idsMentionedIn(text: string): string[] {
  return [...new Set(text.match(/\b[A-Z]{2,12}-\d{1,9}\b(?!-\d)/g))];
}

function proseOf({ description, rationale, exceptions, evidence_required, enforce }: InvariantEntry): string {
  const excepted = exceptions.flatMap(({ context, justification }) => [context, justification]);
  return [description, rationale, enforce?.suggestion, ...evidence_required, ...excepted].join(" ");
}

interface Reference {
  from: string;
  to: string;
  at: Path;
  /** In a key of its own, and not merely in a sentence. */
  isFormal: boolean;
}

function referencesIn({ document }: WorldModel): Reference[] {
  const inProse = (from: string, text: string, at: Path): Reference[] =>
    idsMentionedIn(text).map((to) => ({ from, to, at, isFormal: false }));
  return [
    ...document.invariants.flatMap((entry, index) => [
      ...entry.references.map((to, at) => ({
        from: entry.id,
        to,
        at: ["invariants", index, "references", at],
        isFormal: true,
      })),
      ...inProse(entry.id, proseOf(entry), ["invariants", index]),
    ]),
    ...document.standing_grants.flatMap(({ id, description }, index) =>
      inProse(id, description, ["standing_grants", index]),
    ),
  ];
}

function checkInvariantReferences(model: WorldModel, { previous, installation }: Surroundings): Fault[] {
  const { invariants, deprecated, standing_grants } = model.document;
  const present = new Set([...invariants, ...standing_grants].map(({ id }) => id));
  const successors = new Map(deprecated.map(({ id, replaced_by }) => [id, replaced_by]));
  const leaving = new Set(previous?.invariants.map(({ id }) => id).filter((id) => !present.has(id)));
  const migration = (at: Path | undefined, who: string, id: string): Fault =>
    error("migration", at, `Migration required: ${who} still refers to ${id}.`);

  const broken = referencesIn(model).flatMap(({ from, to, at, isFormal }) => {
    // "Replaces INV-012" is the migration itself.
    if (present.has(to) || (!isFormal && successors.get(to) === from)) return [];
    if (leaving.has(to) || (isFormal && successors.has(to))) return migration(at, from, to);
    const fate = successors.has(to) ? "is deprecated" : "is not in the model";
    if (!/^INV-\d+$/i.test(to)) return [];
    return (isFormal ? error : warning)("reference", at, `${from} refers to ${to}, which ${fate}.`);
  });
  const inUse = Object.entries(installation?.mentions ?? {}).flatMap(([id, ref]) =>
    leaving.has(id) ? migration(undefined, `the open intent ${ref}`, id) : [],
  );
  const unreplaced = deprecated.flatMap(({ id, replaced_by: to }, index) => {
    const at = ["deprecated", index, "replaced_by"];
    if (to === id) return error("reference", at, `${id} cannot be replaced by itself.`);
    if (to === undefined || present.has(to) || successors.has(to)) return [];
    return error("reference", at, `${id} is replaced by ${to}, which is not in the model.`);
  });
  return [...broken, ...inUse, ...unreplaced];
}

function checkWindows({ invariants, timeWindows }: WorldModel): Fault[] {
  const known = [...timeWindows.keys()];
  return invariants.flatMap(({ id, enforce, exceptions }, index) =>
    [enforce?.when, ...exceptions.map(({ when }) => when)]
      .flatMap((source) => (source ? [...(compileCondition(source).condition?.windows ?? [])] : []))
      .filter((name) => !timeWindows.has(name))
      .map((name) =>
        error(
          "reference",
          ["invariants", index, "enforce", "when"],
          `${id} refers to the time window ${name}, which is not in the model.${didYouMean(name, known)}`,
        ),
      ),
  );
}

/** An agent or a team may be registered later, so not knowing one is only a warning. */
function checkAudience(
  { id, applies_to = {} }: { id: string; applies_to?: Audience | undefined },
  at: Path,
  model: WorldModel,
  { installation }: Surroundings,
): Fault[] {
  const isGrant = at[0] === "standing_grants";
  const unknown = (kind: keyof Audience, known: readonly string[] | undefined, noun: string): Fault[] =>
    (applies_to[kind] ?? []).flatMap((name, index) => {
      if (!known || known.includes(name)) return [];
      const named = installation?.agents.find((agent) => kind === "agents" && agent.name === name);
      const hint = named ? ` A grant names an agent by its id: ${named.id}.` : didYouMean(name, known);
      const severity = kind === "profiles" || named ? error : warning;
      return severity(
        "reference",
        [...at, "applies_to", kind, index],
        `${id} applies to ${name}, which is no ${noun}.${hint}`,
      );
    });
  const agents = installation?.agents.flatMap((agent) => (isGrant ? agent.id : [agent.id, agent.name]));
  return [
    ...unknown("profiles", [...model.profiles.keys()], "profile"),
    ...unknown("teams", installation?.teams, "team"),
    ...unknown("agents", agents, isGrant ? "agent's id" : "agent"),
  ];
}

export function checkReferences(model: WorldModel, surroundings: Surroundings): Fault[] {
  const orphans =
    surroundings.installation?.agents.filter(({ profile }) => !model.profiles.has(profile)) ?? [];
  return [
    ...checkInvariantReferences(model, surroundings),
    ...checkWindows(model),
    ...(["invariants", "standing_grants"] as const).flatMap((section) =>
      model.document[section].flatMap((entry, index) =>
        checkAudience(entry, [section, index], model, surroundings),
      ),
    ),
    ...orphans.map(({ name, profile }) =>
      error(
        "migration",
        undefined,
        `Migration required: the agent ${name} still has the profile ${profile}.`,
      ),
    ),
  ];
}
