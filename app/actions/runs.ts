"use server";

import { call, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function importRun(input: InputOf<"importRun">): Promise<Answer<"importRun">> {
  return call("importRun", input);
}

export async function deleteRun(input: InputOf<"deleteRun">): Promise<Answer<"deleteRun">> {
  return call("deleteRun", input);
}

export async function judgeRun(input: InputOf<"judgeRun">): Promise<Answer<"judgeRun">> {
  return call("judgeRun", input);
}
