"use client";

import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Form, FormProblem, Submit } from "@/components/ui/form";
import { openSession } from "./session";

export function SignInForm({ next }: { next: string }): ReactNode {
  const [withToken, setWithToken] = useState(false);
  return (
    <div className="space-y-2">
      <Form
        key={String(withToken)}
        leaves
        submit={({ text }) =>
          openSession(
            withToken ? { token: text("token") } : { email: text("email"), password: text("password") },
            next,
          )
        }
      >
        {withToken ? (
          <Input
            label="API token"
            name="token"
            type="password"
            autoComplete="off"
            required
            autoFocus
            hint="Your own token, or the value of REMIT_ADMIN_TOKEN."
          />
        ) : (
          <>
            <Input
              label="Email"
              name="email"
              inputMode="email"
              autoComplete="username"
              autoCapitalize="none"
              required
              autoFocus
            />
            <Input
              label="Password"
              name="password"
              type="password"
              autoComplete="current-password"
              required
            />
          </>
        )}
        <FormProblem />
        <Submit className="w-full">Sign in</Submit>
      </Form>
      <Button variant="quiet" className="w-full" onClick={() => setWithToken(!withToken)}>
        {withToken ? "Use a password instead" : "Use an API token instead"}
      </Button>
    </div>
  );
}
