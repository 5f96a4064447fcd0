import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { LIMITS } from "../../engine/limits";

interface Cost {
  N: number;
  r: number;
  p: number;
}

/** 64 MiB for each guess. The cost is stored with each hash, so it can be raised. */
const COST: Cost = { N: 2 ** 16, r: 8, p: 2 };
const KEY_BYTES = 32;

export const typedPasswordSchema = z.string().max(LIMITS.passwordChars);
export const newPasswordSchema = typedPasswordSchema.min(
  LIMITS.passwordMinChars,
  `must be at least ${LIMITS.passwordMinChars} characters long`,
);

/** Normalised, because keyboards differ in how they compose the same accented letter. */
function derive(password: string, salt: string, cost: Cost): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    scrypt(
      password.normalize("NFKC"),
      salt,
      KEY_BYTES,
      { ...cost, maxmem: 256 * cost.N * cost.r },
      (error, key) => (error ? reject(error) : resolve(key)),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64");
  const key = await derive(password, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt, key.toString("base64")].join("$");
}

/** Takes as long without a stored hash as with one, so that timing does not show who has an account. */
export async function passwordMatches(password: string, stored: string | null | undefined): Promise<boolean> {
  if (!stored) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = "", key = ""] = stored.split("$");
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, "base64"));
}
