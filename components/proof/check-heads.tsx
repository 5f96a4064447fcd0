"use client";

import { ShieldCheck } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Input, Textarea } from "@/components/ui/field";
import { Form, FormProblem, Submit } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import { sendHeads, type HeadCheck } from "./send-heads";

function Finding({ anchors, matched, lastSeq, events, firstBad, checkedAt }: HeadCheck): ReactNode {
  if (!firstBad) {
    const later = events - (lastSeq ?? 0);
    return (
      <Notice
        tone="good"
        role="status"
        title={matched === 1 ? "The head matches" : `All ${counted(anchors, "head")} match`}
      >
        The log up to event #{lastSeq} is as it was then.{" "}
        {later > 0 && `No head here covers the ${counted(later, "event")} since. `}
        Checked <Time iso={checkedAt} />.
      </Notice>
    );
  }
  const { seq, cause, anchor } = firstBad;
  const show = (
    <ButtonLink href={`/audit?cursor=${seq + 1}`} size="small" className="text-ink">
      Show the log from there
    </ButtonLink>
  );
  return (
    <Notice tone="bad" role="alert" title={`The log fails at event #${seq}`} action={show}>
      <p>{cause}</p>
      {anchor && (
        <p className="wrap-anywhere">
          The head
          {anchor.file && (
            <>
              {" "}
              in <Code>{anchor.file}</Code>
            </>
          )}{" "}
          dates it <Time iso={anchor.time} />, with the hash <Code>{anchor.hash}</Code>.
        </p>
      )}
      <p>
        {lastSeq === null
          ? `No head matched before it${anchor ? ", so make sure that these came from this installation" : ""}.`
          : `${counted(matched, "earlier head")} matched, so the log up to event #${lastSeq} is as it was.`}
      </p>
    </Notice>
  );
}

export function CheckHeads(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [check, setCheck] = useState<HeadCheck>();
  return (
    <Card title="Check heads against the log">
      <Form
        submit={({ text }) => {
          setCheck(undefined);
          return sendHeads(text("text"), [...(picker.current?.files ?? [])]);
        }}
        onDone={setCheck}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <Textarea
            label="Paste heads"
            name="text"
            spellCheck={false}
            className="font-mono"
            hint="As they were received, one a line."
          />
          <Input
            ref={picker}
            type="file"
            multiple
            label="Or choose files"
            hint="From the folder, or the emails' attachments."
            className="file:text-accent py-2 file:mr-3 file:font-medium sm:py-1"
          />
        </div>
        <div className="flex flex-wrap items-center justify-between gap-3">
          <p className="text-muted grow basis-64 text-sm">
            This server makes the check. For one that does not trust it, run{" "}
            <Code>remit audit verify EXPORT --anchors PATH</Code>.
          </p>
          <Submit>
            <ShieldCheck aria-hidden /> Check
          </Submit>
        </div>
        <FormProblem />
        {check && <Finding {...check} />}
      </Form>
    </Card>
  );
}
