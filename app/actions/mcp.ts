"use server";

import { change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function acceptTool(input: InputOf<"acceptTool">): Promise<Answer<"acceptTool">> {
  return change("acceptTool", input);
}

export async function addUpstream(input: InputOf<"addUpstream">): Promise<Answer<"addUpstream">> {
  return change("addUpstream", input);
}

export async function removeUpstream(input: InputOf<"removeUpstream">): Promise<Answer<"removeUpstream">> {
  return change("removeUpstream", input);
}
