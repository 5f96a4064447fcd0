"use server";

// Nobody is signed in yet: the one-time link's token is the authority, and the runtime checks it.
import { getBridge, type Bridge, type Result } from "@/lib/interfaces/panel/bridge";

export async function createFirstAdmin(
  input: Parameters<Bridge["createFirstAdmin"]>[0],
): Promise<Result<{ email: string }>> {
  return getBridge().createFirstAdmin(input);
}

export async function acceptInvitation(
  input: Parameters<Bridge["acceptInvitation"]>[0],
): Promise<Result<{ email: string }>> {
  return getBridge().acceptInvitation(input);
}
