import { z } from "zod";
import { staysOnThisMachine } from "./loopback";

export interface SmtpServer {
  host: string;
  port: number;
  /** `tls` from the first byte; `starttls` or nothing is sent; STARTTLS if it is `offered`; or `none`. */
  security: "tls" | "starttls" | "offered" | "none";
  auth?: { user: string; pass: string } | undefined;
}

export interface Mailbox {
  name: string;
  address: string;
}

export interface SmtpSettings extends SmtpServer {
  from: Mailbox;
}

const URL_FORM =
  "must be smtp://HOST:PORT or smtps://HOST:PORT, with an optional USER:PASSWORD@ that is percent-encoded";

/** One bare address, with none of the characters that would make it a list, a group or a comment. */
export const PLAIN_ADDRESS = /^[^\s@<>,;:"()\\\p{C}]+@[^\s@<>,;:"()\\\p{C}]+$/u;

/** Credentials never cross a network in the clear. A relay on this machine seldom has a valid certificate. */
function securityOf(url: URL): SmtpServer["security"] {
  if (url.protocol === "smtps:") return "tls";
  if (staysOnThisMachine(url)) return "none";
  return url.username || url.password ? "starttls" : "offered";
}

function readServer(text: string): SmtpServer | undefined {
  const url = URL.parse(text);
  if (
    !url?.hostname ||
    !/^smtps?:$/.test(url.protocol) ||
    url.pathname.length > 1 ||
    url.search ||
    url.hash
  ) {
    return undefined;
  }
  try {
    const auth = { user: decodeURIComponent(url.username), pass: decodeURIComponent(url.password) };
    return {
      host: url.hostname.replace(/^\[|\]$/g, ""),
      port: Number(url.port || (url.protocol === "smtps:" ? 465 : 587)),
      security: securityOf(url),
      auth: auth.user || auth.pass ? auth : undefined,
    };
  } catch {
    return undefined;
  }
}

export const smtpUrlSchema = z
  .string()
  .transform(readServer)
  .pipe(z.custom<SmtpServer>((server) => server !== undefined, URL_FORM));

/** `remit@example.com`, or `Remit <remit@example.com>`. */
export const mailboxSchema = z
  .string()
  .transform((text): Mailbox => {
    const [, name, address = text] = /^"?([^"<>\p{C}]*)"?\s*<(.*)>$/u.exec(text) ?? [];
    return { name: name?.trim() || "Remit", address };
  })
  .refine(({ address }) => PLAIN_ADDRESS.test(address), "must be an email address, or Name <address>");
