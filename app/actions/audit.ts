"use server";

import { call, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function verifyLog(input: InputOf<"verifyLog">): Promise<Answer<"verifyLog">> {
  return call("verifyLog", input);
}
