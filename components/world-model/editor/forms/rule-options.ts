import type { Option } from "@/components/ui/field";
import { clip } from "@/lib/engine/capture/prose";
import type { DraftNames } from "@/lib/engine/world-model/editor/draft-names";

const LABEL_CHARS = 70;

/** The latest first, after a choice of none that says `none`. */
export function ruleOptions(rules: DraftNames["rules"], none: string): Option[] {
  const options = rules.map(({ id, description }) => ({
    value: id,
    label: `${id}: ${clip(description, LABEL_CHARS)}`,
  }));
  return [{ value: "", label: none }, ...options.reverse()];
}
