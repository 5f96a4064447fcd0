import { FRAMEWORK_NAMES } from "../../../engine/audit/contents";
import { EXCEPTIONS } from "../../../engine/audit/exceptions";
import type { Control } from "../../../engine/audit/frameworks/control";
import { CONTROL_SETS, NO_CLAIM } from "../../../engine/audit/frameworks/control-sets";
import { formatCount } from "../../../engine/counted";
import { EXCEPTIONS_TABLE } from "./exceptions";
import { recordsNamed } from "./records";
import { table, type Context } from "./table";

/** A control's populations and exceptions, each with its count. */
export async function countsFor(
  context: Context,
  control: Control,
): Promise<{ populations: string[]; exceptions: string[] }> {
  const populations: string[] = [];
  for (const population of control.populations.map(recordsNamed))
    populations.push(`${population.title}: ${formatCount((await context.summaryOf(population)).rows)}`);
  const { groups } = await context.summaryOf(EXCEPTIONS_TABLE);
  const exceptions = control.exceptions.map(
    (kind) => `${EXCEPTIONS[kind].title}: ${formatCount(groups.get(kind)?.rows ?? 0)}`,
  );
  return { populations, exceptions };
}

export const CONTROLS = table({
  name: "controls",
  title: "Controls",
  about: `For each control, in paraphrase: the evidence, its populations and exceptions, and what Remit cannot show. ${NO_CLAIM}`,
  prefix: "CTL",
  columns: {
    framework: "text",
    control: "text",
    topic: "text",
    evidence: "text",
    tables: "code",
    populations: "text",
    exceptions: "text",
    cannot_show: "text",
  },
  async *rows(context) {
    for (const framework of context.source.contents.frameworks) {
      for (const control of CONTROL_SETS[framework].controls) {
        yield {
          framework: FRAMEWORK_NAMES[framework],
          control: control.id,
          topic: control.topic,
          evidence: control.evidence,
          tables: control.populations,
          cannot_show: control.cannotShow,
          ...(await countsFor(context, control)),
        };
      }
    }
  },
});
