import type { CookieOption, NextAuthOptions } from "next-auth";
import credentialsProvider from "next-auth/providers/credentials";
import { CLIENT_ADDRESS_HEADER, getBridge } from "@/lib/interfaces/panel/bridge";

/** As long as the session in the database, which is what really decides. */
const COOKIE_SECONDS = 12 * 3600;

export function authOptions(): NextAuthOptions {
  const bridge = getBridge();
  const { name, secure, secret } = bridge.sessionCookie;
  const cookie = (cookieName: string): CookieOption => ({
    name: cookieName,
    options: { httpOnly: true, sameSite: "lax", path: "/", secure },
  });

  return {
    secret,
    session: { strategy: "jwt", maxAge: COOKIE_SECONDS },
    // next-auth takes any cookie whose name starts with the session's for a piece of it.
    cookies: {
      sessionToken: cookie(name),
      csrfToken: cookie(name.replace("remit-", "remit-csrf-")),
      callbackUrl: cookie(name.replace("remit-", "remit-callback-")),
    },
    pages: { signIn: "/sign-in", signOut: "/", error: "/sign-in" },
    providers: [
      credentialsProvider({
        credentials: { email: {}, password: {}, token: {} },
        async authorize(credentials, request) {
          const result = await bridge.signIn(
            { ...credentials },
            String(request.headers?.[CLIENT_ADDRESS_HEADER]),
          );
          // next-auth hands the message to the form.
          if (!result.ok) throw new Error(result.problem.detail);
          return { id: result.value };
        },
      }),
    ],
    callbacks: {
      jwt: ({ token, user, trigger }) => ({
        sessionSecret: trigger === "signIn" ? user.id : token.sessionSecret,
      }),
      // Scripts can read this, so it must never hold the secret.
      session: ({ session }) => ({ expires: session.expires }),
      // The form finds its own way back, so no address that a caller gives is ever followed.
      redirect: ({ baseUrl }) => baseUrl,
    },
    events: {
      async signOut({ token }) {
        const sessionSecret = (token as typeof token | null)?.sessionSecret;
        if (typeof sessionSecret === "string") await bridge.signOut(sessionSecret);
      },
    },
  };
}
