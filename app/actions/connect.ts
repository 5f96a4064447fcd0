"use server";

import { call, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

// The terminal uses a sign-in up at once, so these do not render the page afresh.

export async function confirmSignIn(input: InputOf<"confirmSignIn">): Promise<Answer<"confirmSignIn">> {
  return call("confirmSignIn", input);
}

export async function refuseSignIn(input: InputOf<"refuseSignIn">): Promise<Answer<"refuseSignIn">> {
  return call("refuseSignIn", input);
}
