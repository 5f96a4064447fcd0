"use server";

import { change, type Answer } from "@/app/_server/call";
import type { InputOf } from "@/lib/features/use-cases";

export async function createChannel(input: InputOf<"createChannel">): Promise<Answer<"createChannel">> {
  return change("createChannel", input);
}

export async function updateChannel(input: InputOf<"updateChannel">): Promise<Answer<"updateChannel">> {
  return change("updateChannel", input);
}

export async function replaceChannelSecret(
  input: InputOf<"replaceChannelSecret">,
): Promise<Answer<"replaceChannelSecret">> {
  return change("replaceChannelSecret", input);
}

export async function deleteChannel(input: InputOf<"deleteChannel">): Promise<Answer<"deleteChannel">> {
  return change("deleteChannel", input);
}

export async function testChannel(input: InputOf<"testChannel">): Promise<Answer<"testChannel">> {
  return change("testChannel", input);
}

export async function retryDelivery(input: InputOf<"retryDelivery">): Promise<Answer<"retryDelivery">> {
  return change("retryDelivery", input);
}
