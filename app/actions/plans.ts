"use server";

import { call, change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function previewPlan(input: InputOf<"previewPlan">): Promise<Answer<"previewPlan">> {
  return call("previewPlan", input);
}

export async function submitPlan(input: InputOf<"submitPlan">): Promise<Answer<"submitPlan">> {
  return call("submitPlan", input);
}

export async function retryPlan(input: InputOf<"retryPlan">): Promise<Answer<"retryPlan">> {
  return change("retryPlan", input);
}

export async function skipInPlan(input: InputOf<"skipInPlan">): Promise<Answer<"skipInPlan">> {
  return change("skipInPlan", input);
}

export async function cancelPlan(input: InputOf<"cancelPlan">): Promise<Answer<"cancelPlan">> {
  return change("cancelPlan", input);
}

export async function nameRoles(input: InputOf<"nameRoles">): Promise<Answer<"nameRoles">> {
  return change("nameRoles", input);
}
