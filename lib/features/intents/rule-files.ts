import { z } from "zod";
import { mergeConstraints } from "../../engine/capture/constraints";
import { readRuleFile } from "../../engine/capture/read-rule-file";
import type { Place } from "../../engine/effects/effect";
import type { Constraint } from "../../engine/intent/constraint";
import { LIMITS } from "../../engine/limits";
import { boundedText, nameSchema } from "../../engine/text";
import { redactText } from "../../platform/redaction/redact";
import type { WorkspaceHost } from "../../platform/workspace/workspace-host";
import { isUnderRoots } from "../agents/agents";

const NAMES = ["AGENTS.md", "CLAUDE.md"];

/** For an agent whose files the server cannot see. They only tighten, so anyone's word for them will do. */
export const ruleFilesSchema = z
  .array(z.object({ name: nameSchema, text: boundedText(LIMITS.ruleFileChars) }))
  .max(LIMITS.ruleFiles, `must have at most ${LIMITS.ruleFiles} items`);

type RuleFile = { name: string; text: string } | { name: string; fault: string };

export async function findRuleFiles(
  host: Pick<WorkspaceHost, "resolve" | "readText">,
  { workspace, roots }: { workspace: string; roots: string[] },
): Promise<RuleFile[]> {
  const paths = await host.resolve(NAMES.map((name) => ({ path: `${workspace}/${name}`, followLast: true })));
  const files: RuleFile[] = [];
  for (const [index, name] of NAMES.entries()) {
    const path = paths[index] ?? "";
    const found = isUnderRoots(path, roots)
      ? await host.readText(path, LIMITS.ruleFileChars)
      : { fault: "it leads outside the agent's roots" };
    if (found) files.push({ name, ...found });
  }
  return files;
}

/** A file that cannot be read becomes a note, so that nobody takes its rules to be enforced. */
export function constraintsOfRuleFiles(files: readonly RuleFile[], place: Place): Constraint[] {
  const found = files.flatMap((file): Constraint[] => {
    const name = redactText(file.name);
    if ("text" in file) return readRuleFile({ name, text: redactText(file.text) }, place);
    const description = `${name} was not read, because ${file.fault}`;
    return [{ description, rule: { type: "note" }, origin: "rule_file", file: name }];
  });
  return mergeConstraints([], found);
}
