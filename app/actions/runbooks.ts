"use server";

import { call, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

// Each change leads to another page, so none renders the caller's afresh.

export async function saveRunbook(input: InputOf<"saveRunbook">): Promise<Answer<"saveRunbook">> {
  return call("saveRunbook", input);
}

export async function deleteRunbook(input: InputOf<"deleteRunbook">): Promise<Answer<"deleteRunbook">> {
  return call("deleteRunbook", input);
}

export async function previewRunbook(input: InputOf<"previewRunbook">): Promise<Answer<"previewRunbook">> {
  return call("previewRunbook", input);
}

export async function runRunbook(input: InputOf<"runRunbook">): Promise<Answer<"runRunbook">> {
  return call("runRunbook", input);
}
