import type { ReactNode } from "react";
import { Card } from "@/components/ui/page";
import { CATCH_KINDS } from "./catch-kinds";
import { DeprecateDialog } from "./deprecate-dialog";
import { EnforcedRuleDialog } from "./enforced-rule-dialog";
import { ExceptionDialog } from "./exception-dialog";
import type { Directory, FormContext } from "./form-context";
import { ProseRuleDialog } from "./prose-rule-dialog";
import { writeEdit } from "./write-edit";

export function RuleFormsCard({
  yaml,
  directory,
  onEdit,
}: {
  yaml: string;
  directory: Directory;
  onEdit: (yaml: string) => void;
}): ReactNode {
  const context: FormContext = {
    ...directory,
    yaml,
    async write(edit) {
      const result = await writeEdit(yaml, edit);
      if (result.ok) onEdit(result.value.yaml);
      return result;
    },
  };
  return (
    <Card title="Start with a form" flush>
      <div className="p-1.5">
        {CATCH_KINDS.map((kind) => (
          <EnforcedRuleDialog key={kind.title} kind={kind} context={context} />
        ))}
        <ProseRuleDialog context={context} />
      </div>
      <div className="border-t p-1.5">
        <ExceptionDialog context={context} />
        <DeprecateDialog context={context} />
      </div>
    </Card>
  );
}
