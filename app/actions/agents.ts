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

export async function pauseAgent(input: InputOf<"pauseAgent">): Promise<Answer<"pauseAgent">> {
  return change("pauseAgent", input);
}

export async function resumeAgent(input: InputOf<"resumeAgent">): Promise<Answer<"resumeAgent">> {
  return change("resumeAgent", input);
}

export async function pauseAllAgents(input: InputOf<"pauseAllAgents">): Promise<Answer<"pauseAllAgents">> {
  return change("pauseAllAgents", input);
}

export async function resumeAllAgents(input: InputOf<"resumeAllAgents">): Promise<Answer<"resumeAllAgents">> {
  return change("resumeAllAgents", input);
}
