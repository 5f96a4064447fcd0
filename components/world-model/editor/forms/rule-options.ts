import type { Option } from "@/components/ui/field";
import type { DraftNames } from "@/lib/engine/world-model/editor/draft-names";

const LABEL_CHARS = 70;

/** The latest first, after a choice of none that says `none`. */
export function ruleOptions(rules: DraftNames["rules"], none: string): Option[] {
  const options = rules.map(({ id, description }) => ({
    value: id,
    label: `${id}: ${description.slice(0, LABEL_CHARS)}${description.length > LABEL_CHARS ? "…" : ""}`,
  }));
  return [{ value: "", label: none }, ...options.reverse()];
}
