"use server";

import { call, change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function checkDraft(input: InputOf<"checkDraft">): Promise<Answer<"checkDraft">> {
  return call("checkDraft", input);
}

export async function editDraft(input: InputOf<"editDraft">): Promise<Answer<"editDraft">> {
  return call("editDraft", input);
}

export async function rebaseDraft(input: InputOf<"rebaseDraft">): Promise<Answer<"rebaseDraft">> {
  return call("rebaseDraft", input);
}

export async function tryAction(input: InputOf<"tryAction">): Promise<Answer<"tryAction">> {
  return call("tryAction", input);
}

export async function startBackTest(input: InputOf<"startBackTest">): Promise<Answer<"startBackTest">> {
  return call("startBackTest", input);
}

export async function proposeChange(input: InputOf<"proposeChange">): Promise<Answer<"proposeChange">> {
  return call("proposeChange", input);
}

export async function withdrawChange(input: InputOf<"withdrawChange">): Promise<Answer<"withdrawChange">> {
  return change("withdrawChange", input);
}

export async function attestInvariant(input: InputOf<"attestInvariant">): Promise<Answer<"attestInvariant">> {
  return change("attestInvariant", input);
}

export async function testSnapshot(input: InputOf<"testSnapshot">): Promise<Answer<"testSnapshot">> {
  return change("testSnapshot", input);
}

export async function startScan(input: InputOf<"startScan">): Promise<Answer<"startScan">> {
  return call("startScan", input);
}
