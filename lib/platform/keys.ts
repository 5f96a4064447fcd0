import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  hkdfSync,
  randomBytes,
  type KeyObject,
} from "node:crypto";
import { closeSync, existsSync, fsyncSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { unwritable } from "./data-folder";
import { codeOf, CommandError } from "./errors";

export interface Keys {
  /** Ed25519, for the chain's head. */
  signing: KeyObject;
  verifying: KeyObject;
  /** Encrypts the exact parameters of held actions. */
  sealing: Buffer;
  /** Keys the hashes of requests, which may hold secrets. */
  fingerprinting: Buffer;
  /** Encrypts the panel's cookies. */
  cookieSecret: string;
}

const keyFileSchema = z.object({ master: z.hex().length(64), signing: z.string() });

/** Generates the keys on first start only: new ones could not vouch for an existing log. */
export function loadKeys(dataDir: string, options: { firstStart: boolean }): Keys {
  const file = path.join(dataDir, "keys.json");
  if (options.firstStart && !existsSync(file)) writeKeyFile(file);
  try {
    const stored = keyFileSchema.parse(JSON.parse(readFileSync(file, "utf8")));
    const derive = (purpose: string): Buffer =>
      Buffer.from(hkdfSync("sha256", Buffer.from(stored.master, "hex"), "remit", purpose, 32));
    const signing = createPrivateKey(stored.signing);
    return {
      signing,
      verifying: createPublicKey(signing),
      sealing: derive("sealing"),
      fingerprinting: derive("fingerprinting"),
      cookieSecret: derive("cookies").toString("hex"),
    };
  } catch {
    throw new CommandError(`${file} is missing or unreadable; restore it from the backup of this database.`);
  }
}

function writeKeyFile(file: string): void {
  const signing = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const text = JSON.stringify({ master: randomBytes(32).toString("hex"), signing }, null, 2);
  try {
    writeFileSync(`${file}.new`, text, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
    const folder = openSync(path.dirname(file), "r");
    fsyncSync(folder);
    closeSync(folder);
  } catch (error) {
    throw unwritable(path.dirname(file), codeOf(error));
  }
}
