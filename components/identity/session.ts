import { signIn, signOut } from "next-auth/react";
import type { Outcome } from "@/components/ui/form";

/** Signs in and loads `next` afresh, so that nothing cached for an earlier person is left. */
export async function openSession(
  credentials: { email: string; password: string } | { token: string },
  next: string,
): Promise<Outcome<undefined>> {
  const answer = await signIn("credentials", { ...credentials, redirect: false });
  if (!answer?.ok || answer.error) {
    return { ok: false, problem: { detail: answer?.error ?? "Signing in failed. Try again." } };
  }
  location.replace(next);
  return { ok: true, value: undefined };
}

export async function closeSession(): Promise<void> {
  await signOut({ redirect: false });
  location.replace("/sign-in");
}
