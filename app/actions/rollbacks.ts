"use server";

import { call, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function rollBackIntent(input: InputOf<"rollBackIntent">): Promise<Answer<"rollBackIntent">> {
  return call("rollBackIntent", input);
}

export async function undoRollback(input: InputOf<"undoRollback">): Promise<Answer<"undoRollback">> {
  return call("undoRollback", input);
}
