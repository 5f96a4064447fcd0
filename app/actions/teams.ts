"use server";

import { call, change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function createTeam(input: InputOf<"createTeam">): Promise<Answer<"createTeam">> {
  return change("createTeam", input);
}

export async function updateTeam(input: InputOf<"updateTeam">): Promise<Answer<"updateTeam">> {
  return change("updateTeam", input);
}

/** The caller's page is the team's own, which is gone afterwards, so it is not rendered afresh. */
export async function deleteTeam(input: InputOf<"deleteTeam">): Promise<Answer<"deleteTeam">> {
  return call("deleteTeam", input);
}
