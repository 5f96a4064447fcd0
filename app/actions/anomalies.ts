"use server";

import { change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function reviewAnomaly(input: InputOf<"reviewAnomaly">): Promise<Answer<"reviewAnomaly">> {
  return change("reviewAnomaly", input);
}
