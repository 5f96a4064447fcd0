"use server";

import { call, change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function liftBlock(input: InputOf<"liftBlock">): Promise<Answer<"liftBlock">> {
  return change("liftBlock", input);
}

export async function raiseBudget(input: InputOf<"raiseBudget">): Promise<Answer<"raiseBudget">> {
  return change("raiseBudget", input);
}

export async function readModelContent(
  input: InputOf<"readModelContent">,
): Promise<Answer<"readModelContent">> {
  return call("readModelContent", input);
}
