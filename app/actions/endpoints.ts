"use server";

import { change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function setEndpoint(input: InputOf<"setEndpoint">): Promise<Answer<"setEndpoint">> {
  return change("setEndpoint", input);
}

export async function removeEndpoint(input: InputOf<"removeEndpoint">): Promise<Answer<"removeEndpoint">> {
  return change("removeEndpoint", input);
}
