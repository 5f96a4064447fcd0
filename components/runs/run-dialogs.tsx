"use client";

import { Trash2, Upload } from "lucide-react";
import { useRouter } from "next/navigation";
import { useRef, type ReactNode } from "react";
import { deleteRun, importRun } from "@/app/actions/runs";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import type { Outcome } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { LIMITS } from "@/lib/engine/limits";
import { REPLAY_LIMITS } from "@/lib/engine/replay/limits";

/** Leaves room in a server action's body for all but the file. */
const MAX_UPLOAD_CHARS = LIMITS.requestBodyBytes - 1000;

const refusal = (detail: string): Outcome<never> => ({ ok: false, problem: { detail } });

/** As base64 of its gzip, in which form a long run fits a server action. */
async function pack(file: File): Promise<string> {
  const isPacked = new Uint8Array(await file.slice(0, 2).arrayBuffer()).join() === "31,139";
  const packed = isPacked
    ? file
    : await new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(packed));
  return (reader.result as string).replace(/^.*,/, "");
}

export function ImportRun(): ReactNode {
  const router = useRouter();
  const picker = useRef<HTMLInputElement>(null);

  async function submit(): Promise<Outcome<unknown>> {
    const chosen = picker.current?.files?.[0];
    if (!chosen) return refusal("Choose a file.");
    if (chosen.size > REPLAY_LIMITS.traceBytes)
      return refusal(`The file is larger than ${REPLAY_LIMITS.traceBytes} bytes.`);
    const file = await pack(chosen);
    if (file.length > MAX_UPLOAD_CHARS)
      return refusal("The file is too large for the panel. Use `remit runs import`.");
    const answer = await importRun({ file });
    if (answer.ok) router.push(`/runs/${answer.value.id}`);
    return answer;
  }

  return (
    <FormDialog
      trigger={
        <Button>
          <Upload aria-hidden /> Import…
        </Button>
      }
      title="Import a run"
      description="It is redacted, and kept only to look at. Nothing in it is run, granted or taken as a verdict."
      confirm="Import the run"
      submit={submit}
    >
      <Input
        ref={picker}
        type="file"
        name="file"
        label="File"
        hint="A run that was exported as JSONL."
        className="py-1"
        required
      />
    </FormDialog>
  );
}

export function DeleteRun({ id }: { id: string }): ReactNode {
  const router = useRouter();

  async function submit(): Promise<Outcome<unknown>> {
    const answer = await deleteRun({ id });
    if (answer.ok) router.replace("/runs");
    return answer;
  }

  return (
    <FormDialog
      trigger={
        <Button className="text-bad">
          <Trash2 aria-hidden /> Delete…
        </Button>
      }
      title="Delete this imported run"
      description="Its spans and artifacts are gone for good. The log keeps who imported it and who deleted it."
      confirm="Delete the run"
      danger
      submit={submit}
    />
  );
}
