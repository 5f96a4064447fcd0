import { parse as parseCookies } from "hono/utils/cookie";
import { decode } from "next-auth/jwt";
import type { Services } from "../../features/services";
import { sha256 } from "../../platform/hashing";
import type { SessionCookie } from "./bridge";

/** Browsers share cookies between a host's ports, so each installation names its own differently. */
export function sessionCookieOf({ keys, publicUrl }: Services): SessionCookie {
  const secure = publicUrl.startsWith("https:");
  const name = `${secure ? "__Host-" : ""}remit-${sha256(`name ${keys.cookieSecret}`).slice(0, 8)}`;
  return { name, secure, secret: keys.cookieSecret };
}

/** The cookie is next-auth's encrypted token. It holds only the secret of a session in the database. */
export async function readSessionCookie(
  services: Services,
  cookieHeader: string,
): Promise<string | undefined> {
  const { name, secret } = sessionCookieOf(services);
  const claims = await decode({ token: parseCookies(cookieHeader, name)[name], secret }).catch(() => null);
  return typeof claims?.sessionSecret === "string" ? claims.sessionSecret : undefined;
}
