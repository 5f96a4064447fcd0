"use client";

import { useState, type ReactNode } from "react";
import { confirmTotp, renewRecoveryCodes, startTotp, stopTotp } from "@/app/actions/account";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Input } from "@/components/ui/field";
import { Form, FormProblem, Submit } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/components/ui/words";
import { CodeField } from "./code-field";
import { QrCode } from "./qr-code";

function RecoveryCodes({ codes = [] }: { codes?: string[] | undefined }): ReactNode {
  return (
    <>
      <CodeBlock label="Recovery codes" text={codes.join("\n")} tall />
      <p className="text-muted text-sm">
        Each stands in for a code once. Keep them apart from your phone: Remit cannot show them again.
      </p>
    </>
  );
}

function WhileOn({ left }: { left: number }): ReactNode {
  return (
    <>
      <Notice tone={left > 2 ? "good" : "warn"} title={`On, with ${counted(left, "recovery code")} left.`} />
      <div className="flex flex-wrap gap-2">
        <FormDialog
          trigger={<Button>New recovery codes…</Button>}
          title="New recovery codes"
          description="Those that you have stop working."
          confirm="Replace them"
          submit={({ text }) => renewRecoveryCodes({ code: text("code") })}
          reveal={({ recoveryCodes }) => <RecoveryCodes codes={recoveryCodes} />}
        >
          <CodeField />
        </FormDialog>
        <FormDialog
          trigger={<Button className="text-bad">Turn off…</Button>}
          title="Turn two-step sign-in off"
          description="Your password alone then signs in."
          confirm="Turn it off"
          danger
          submit={({ text }) => stopTotp({ code: text("code") })}
        >
          <CodeField />
        </FormDialog>
      </div>
    </>
  );
}

interface Props {
  hasPassword: boolean;
  /** Absent while it is off. */
  recoveryCodesLeft: number | undefined;
}

export function TotpControls({ hasPassword, recoveryCodesLeft }: Props): ReactNode {
  const [started, setStarted] = useState<{ secret?: string; uri?: string }>();
  const [codes, setCodes] = useState<string[]>();

  if (codes) {
    return (
      <>
        <Notice tone="good" role="status" title="It is on. Your other browsers have been signed out." />
        <RecoveryCodes codes={codes} />
        <Button variant="primary" onClick={() => setCodes(undefined)}>
          I have saved them
        </Button>
      </>
    );
  }
  if (recoveryCodesLeft !== undefined) return <WhileOn left={recoveryCodesLeft} />;
  if (!hasPassword)
    return (
      <p className="text-muted text-sm">
        Once you have a password, you can add a code from an authenticator app.
      </p>
    );
  if (!started) {
    return (
      <>
        <p className="text-muted text-sm">
          Off. With it, signing in also takes a code from an authenticator app.
        </p>
        <Form
          key="start"
          submit={({ text }) => startTotp({ currentPassword: text("currentPassword") })}
          onDone={setStarted}
        >
          <Input
            label="Your password"
            name="currentPassword"
            type="password"
            autoComplete="current-password"
            required
          />
          <FormProblem />
          <Submit variant="secondary">Set it up</Submit>
        </Form>
      </>
    );
  }
  return (
    <Form
      key="confirm"
      submit={({ text }) => confirmTotp({ code: text("code") })}
      onDone={({ recoveryCodes }) => {
        setStarted(undefined);
        setCodes(recoveryCodes);
      }}
    >
      <p className="text-muted text-sm">Scan this with your authenticator app, or type the key into it.</p>
      <QrCode text={started.uri ?? ""} label="QR code for an authenticator app" />
      <CodeBlock label="Key" text={started.secret ?? ""} />
      <CodeField hint="The six digits that the app then shows." />
      <FormProblem />
      <Submit>Turn it on</Submit>
    </Form>
  );
}
