"use client";

import type { ReactNode } from "react";
import { createFirstAdmin } from "@/app/actions/entry";
import { Input } from "@/components/ui/field";
import { Form, FormProblem, Submit } from "@/components/ui/form";
import { NewPasswordField } from "./new-password-field";
import { openSession } from "./session";

export function SetupForm({ token }: { token: string }): ReactNode {
  return (
    <Form
      leaves
      submit={async ({ text }) => {
        const password = text("password");
        const created = await createFirstAdmin({ token, name: text("name"), email: text("email"), password });
        return created.ok ? openSession({ email: created.value.email, password }, "/") : created;
      }}
    >
      <Input label="Name" name="name" autoComplete="name" required autoFocus />
      <Input
        label="Email"
        name="email"
        inputMode="email"
        autoComplete="username"
        autoCapitalize="none"
        required
      />
      <NewPasswordField />
      <FormProblem />
      <Submit className="w-full">Create admin and sign in</Submit>
    </Form>
  );
}
