import { createHmac, randomBytes } from "node:crypto";

const SECRET_PREFIX = "whsec_";

export function newSigningSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString("base64");
}

/** The headers of the Standard Webhooks specification, with its symmetric signature. */
export function signWebhook(
  secret: string,
  { id, time, body }: { id: string; time: Date; body: string },
): Record<string, string> {
  const timestamp = String(Math.floor(time.getTime() / 1000));
  const signature = createHmac("sha256", Buffer.from(secret.slice(SECRET_PREFIX.length), "base64"))
    .update(`${id}.${timestamp}.${body}`)
    .digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}
