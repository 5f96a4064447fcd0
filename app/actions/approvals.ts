"use server";

import { call, change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function approve(input: InputOf<"approve">): Promise<Answer<"approve">> {
  return change("approve", input);
}

export async function reject(input: InputOf<"reject">): Promise<Answer<"reject">> {
  return change("reject", input);
}

export async function exportSandboxRun(
  input: InputOf<"exportSandboxRun">,
): Promise<Answer<"exportSandboxRun">> {
  return call("exportSandboxRun", input);
}
