"use server";

import { change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function createWorkspace(input: InputOf<"createWorkspace">): Promise<Answer<"createWorkspace">> {
  return change("createWorkspace", input);
}

export async function updateWorkspace(input: InputOf<"updateWorkspace">): Promise<Answer<"updateWorkspace">> {
  return change("updateWorkspace", input);
}

export async function deleteWorkspace(input: InputOf<"deleteWorkspace">): Promise<Answer<"deleteWorkspace">> {
  return change("deleteWorkspace", input);
}

export async function addDatabase(input: InputOf<"addDatabase">): Promise<Answer<"addDatabase">> {
  return change("addDatabase", input);
}

export async function removeDatabase(input: InputOf<"removeDatabase">): Promise<Answer<"removeDatabase">> {
  return change("removeDatabase", input);
}
