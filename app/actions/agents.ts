"use server";

import { change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function createAgent(input: InputOf<"createAgent">): Promise<Answer<"createAgent">> {
  return change("createAgent", input);
}

export async function updateAgent(input: InputOf<"updateAgent">): Promise<Answer<"updateAgent">> {
  return change("updateAgent", input);
}

export async function createAgentKey(input: InputOf<"createAgentKey">): Promise<Answer<"createAgentKey">> {
  return change("createAgentKey", input);
}
