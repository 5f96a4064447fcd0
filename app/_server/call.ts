import { refresh } from "next/cache";
import { headers } from "next/headers";
import { forbidden, notFound, redirect } from "next/navigation";
import { cache } from "react";
import { signInPath } from "@/components/identity/return-path";
import { can, type PermissionName } from "@/lib/engine/access/permissions";
import type { Actor } from "@/lib/features/use-case/actor";
import type { InputOf, OutputOf, UseCaseName } from "@/lib/features/use-cases";
import { getBridge, REQUEST_PATH_HEADER, type Result } from "@/lib/interfaces/panel/bridge";

export type Answer<Name extends UseCaseName> = Result<OutputOf<Name>>;

async function cookieHeader(): Promise<string> {
  return (await headers()).get("cookie") ?? "";
}

async function sendToSignIn(): Promise<never> {
  redirect(signInPath((await headers()).get(REQUEST_PATH_HEADER)));
}

/** Runs a use case as whoever sent this request. The use case checks the permission and the input. */
export async function call<Name extends UseCaseName>(
  name: Name,
  input: InputOf<Name>,
): Promise<Answer<Name>> {
  const cookies = await cookieHeader();
  return getBridge().call(name, cookies, input);
}

/** For server actions: a success also renders the caller's page afresh. */
export async function change<Name extends UseCaseName>(
  name: Name,
  input: InputOf<Name>,
): Promise<Answer<Name>> {
  const result = await call(name, input);
  if (result.ok) refresh();
  return result;
}

/** For pages: a refusal becomes the page that explains it. Bad input can only have come from the address. */
export async function load<Name extends UseCaseName>(
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  const result = await call(name, input);
  if (result.ok) return result.value;
  const { status, detail } = result.problem;
  if (status === 401) return sendToSignIn();
  if (status === 403) forbidden();
  if (status === 404 || status === 400) notFound();
  throw new Error(detail);
}

export const findViewer = cache(async (): Promise<Actor | undefined> => {
  const cookies = await cookieHeader();
  return getBridge().actorOf(cookies);
});

/** This decides only what is drawn. Each use case checks its permission itself. */
export async function requireViewer(permission?: PermissionName): Promise<Actor> {
  const viewer = (await findViewer()) ?? (await sendToSignIn());
  if (permission && !can(viewer.role, permission)) forbidden();
  return viewer;
}
