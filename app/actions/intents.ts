"use server";

import { call, change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function previewIntent(input: InputOf<"previewIntent">): Promise<Answer<"previewIntent">> {
  return call("previewIntent", input);
}

export async function createIntent(input: InputOf<"createIntent">): Promise<Answer<"createIntent">> {
  return call("createIntent", input);
}

export async function reviseIntent(input: InputOf<"reviseIntent">): Promise<Answer<"reviseIntent">> {
  return change("reviseIntent", input);
}

export async function submitIntent(input: InputOf<"submitIntent">): Promise<Answer<"submitIntent">> {
  return change("submitIntent", input);
}

export async function rejectIntent(input: InputOf<"rejectIntent">): Promise<Answer<"rejectIntent">> {
  return change("rejectIntent", input);
}

export async function completeIntent(input: InputOf<"completeIntent">): Promise<Answer<"completeIntent">> {
  return change("completeIntent", input);
}

export async function failIntent(input: InputOf<"failIntent">): Promise<Answer<"failIntent">> {
  return change("failIntent", input);
}

export async function reportViolation(input: InputOf<"reportViolation">): Promise<Answer<"reportViolation">> {
  return change("reportViolation", input);
}

export async function haltIntent(input: InputOf<"haltIntent">): Promise<Answer<"haltIntent">> {
  return change("haltIntent", input);
}

export async function resumeIntent(input: InputOf<"resumeIntent">): Promise<Answer<"resumeIntent">> {
  return change("resumeIntent", input);
}

export async function liftConstraint(input: InputOf<"liftConstraint">): Promise<Answer<"liftConstraint">> {
  return change("liftConstraint", input);
}
