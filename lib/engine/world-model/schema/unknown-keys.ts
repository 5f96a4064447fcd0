import { nearest } from "../nearest";
import { error, warning, type Fault, type Path } from "../problem";
import { worldModelJsonSchema, type JsonSchema } from "./document";
import { isMembers, type Members } from "./normalise";

const asSchema = (part: unknown): JsonSchema | undefined => (isMembers(part) ? part : undefined);

const looksLikeCel = (value: unknown): boolean =>
  typeof value === "string" && /\b(?:effects|action|intent|agent|now)\.\w/.test(value);

/** Such as `invariants`, indented under `policies` by mistake. */
const isStraySection = (path: Path, key: string, value: unknown): boolean =>
  path.length === 1 &&
  path[0] !== "metadata" &&
  typeof value === "object" &&
  Object.hasOwn(worldModelJsonSchema().properties ?? {}, key);

/** A slip in one of these would quietly weaken a rule, so it is refused. Any other unknown key is only ignored. */
function isDangerous(path: Path, key: string, value: unknown, meant: string | undefined): boolean {
  const isInvariant = path.length === 2 && path[0] === "invariants";
  if (
    isInvariant &&
    (key === "when" || (key === "condition" && looksLikeCel(value)) || (isMembers(value) && "when" in value))
  )
    return true;
  const holdsPolicy = typeof value === "object" || !(isInvariant || path.length === 0);
  return meant !== undefined && meant !== "metadata" && holdsPolicy;
}

function* faultsIn(members: Members, known: string[], path: Path): Iterable<Fault> {
  const unused = known.filter((key) => !(key in members) || key === "invariants");
  for (const [key, value] of Object.entries(members)) {
    if (known.includes(key) || /^(x-|[._])/.test(key)) continue;
    const isShort = path[0] === "environments" && key.length > 2;
    const meant = nearest(key, unused) ?? known.find((name) => isShort && name.startsWith(key.slice(0, 3)));
    const at = [...path, key];
    if (isStraySection(path, key, value))
      yield error("schema", at, "would be ignored here. It is a section of its own, so do not indent it.");
    else if (!isDangerous(path, key, value, meant))
      yield warning("schema", at, `is not a key that Remit knows, and is ignored.`);
    else if (meant) yield error("schema", at, `is not a key that Remit knows. Did you mean ${meant}?`);
    else yield error("schema", at, "would not be enforced: a condition goes in `enforce`, as `when`.");
  }
}

function* walk(value: unknown, schema: JsonSchema | undefined, path: Path): Iterable<Fault> {
  if (!schema) return;
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* walk(item, asSchema(schema.items), [...path, index]);
  if (!isMembers(value)) return;
  const { properties, additionalProperties } = schema;
  if (properties) yield* faultsIn(value, Object.keys(properties), path);
  for (const [key, member] of Object.entries(value)) {
    const own = properties && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    yield* walk(member, asSchema(own), [...path, key]);
  }
}

/** Each message continues the key's own name. */
export function findUnknownKeys(document: Members): Fault[] {
  return [...walk(document, worldModelJsonSchema(), [])];
}
