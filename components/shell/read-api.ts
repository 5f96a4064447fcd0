import { signInPath } from "@/components/identity/return-path";

/** How often what is live is read again, while its tab is visible. */
export const POLL_MS = 2000;

/** Reads the REST API with the session's cookie. A session that has ended leads straight to sign-in. */
export async function readApi<Answer>(path: string, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(`/api/v1${path}`, { signal });
  if (response.status === 401) location.replace(signInPath(location.pathname + location.search));
  if (!response.ok) throw new Error(((await response.json()) as { detail: string }).detail);
  return (await response.json()) as Answer;
}
