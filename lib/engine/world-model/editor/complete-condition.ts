import { CAPABILITIES, isCapabilityName } from "../../effects/capabilities";
import {
  EFFECT,
  PATTERN_METHODS,
  TEXT_METHODS,
  VARIABLES,
  type Fields,
  type Shape,
} from "../conditions/vocabulary";
import type { Suggestion, Suggestions } from "./suggestion";

const method = (label: string, about?: string, opening = ""): Suggestion => ({
  label,
  kind: "method",
  about,
  insert: `${label}(${opening}`,
});

const METHODS: Partial<Record<Shape["type"], Suggestion[]>> = {
  list: [
    method("exists", "Some item passes the test", "e, "),
    method("all", "Every item passes the test", "e, "),
    method("filter", "The items that pass the test", "e, "),
    method("size", "How many items it has", ")"),
  ],
  text: [
    method("like", PATTERN_METHODS.like),
    method("matches", "The text matches this regular expression"),
    ...["contains", "startsWith", "endsWith", "size", ...TEXT_METHODS].map((name) => method(name)),
  ],
  time: ["getHours", "getDayOfWeek", "getDate", "getMonth", "getFullYear"].map((name) =>
    method(name, "In UTC, or in the time zone given"),
  ),
};
const EFFECT_METHODS = [
  method("touches", PATTERN_METHODS.touches),
  method("mayTouch", PATTERN_METHODS.mayTouch),
];

function shapeOf(chain: string, scope: Fields): Shape | undefined {
  let shape: Shape | undefined = { type: "record", about: "", fields: scope };
  for (const name of chain.split(".")) shape = shape?.type === "record" ? shape.fields[name] : undefined;
  return shape;
}

/** With the variable of each loop that has begun. */
function scopeOf(source: string): Fields {
  const scope = { ...VARIABLES };
  for (const [, list = "", name = ""] of source.matchAll(
    /(?<![\w.])([\w.]+)\.(?:exists|exists_one|all|filter|map)\(\s*(\w+)\s*,/g,
  )) {
    const shape = shapeOf(list, scope);
    if (shape?.type === "list") scope[name] = shape.item;
  }
  return scope;
}

const namesIn = (fields: Fields): Suggestion[] =>
  Object.entries(fields).map(([label, { about }]) => ({ label, kind: "variable", about }));

/** The field that a text would be compared with, if it began here. */
const COMPARED = /(?<![\w.])([\w.]+?)(?:\s*[=!]=\s*|\s+in\s*\[[^\]]*|\.like\(\s*)$/;

function valuesAfter(source: string, scope: Fields, quote: string): Suggestion[] {
  const shape = shapeOf(COMPARED.exec(source)?.[1] ?? "", scope);
  return ((shape?.type === "text" && shape.values) || []).map((label) => ({
    label,
    kind: "value",
    about: isCapabilityName(label) ? `To ${CAPABILITIES[label].phrase}` : undefined,
    insert: quote + label + quote,
  }));
}

/** `source` is a condition up to the cursor. */
export function completeCondition(source: string): Suggestions {
  const scope = scopeOf(source);
  const lastText = [...source.matchAll(/(["'])(?:\\.|(?!\1)[^\\])*(\1)?/g)].at(-1);
  if (lastText && !lastText[2])
    return { typed: lastText[0].slice(1), options: valuesAfter(source.slice(0, lastText.index), scope, "") };

  const chain = (/(?<![\w.])[\w.]*$/.exec(source)?.[0] ?? "").split(".");
  const typed = chain.pop() ?? "";
  if (chain.length === 0) {
    const values = valuesAfter(source.slice(0, source.length - typed.length), scope, '"');
    return {
      typed,
      options: values.length > 0 ? values : [...namesIn(scope), method("has", "The field is set")],
    };
  }
  const shape = shapeOf(chain.join("."), scope);
  if (shape?.type !== "record") return { typed, options: (shape && METHODS[shape.type]) ?? [] };
  return { typed, options: [...namesIn(shape.fields), ...(shape === EFFECT ? EFFECT_METHODS : [])] };
}
