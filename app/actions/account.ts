"use server";

import { change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function changePassword(input: InputOf<"changePassword">): Promise<Answer<"changePassword">> {
  return change("changePassword", input);
}

export async function createToken(input: InputOf<"createToken">): Promise<Answer<"createToken">> {
  return change("createToken", input);
}

export async function revokeCredential(
  input: InputOf<"revokeCredential">,
): Promise<Answer<"revokeCredential">> {
  return change("revokeCredential", input);
}
