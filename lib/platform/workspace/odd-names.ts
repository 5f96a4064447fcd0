import { isUtf8 } from "node:buffer";

const ESCAPE_BASE = 0xdc00;

/** A file name as text. In one that is not UTF-8, each byte past ASCII becomes a lone surrogate. */
export function nameFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte)));
}

/** A path as the system takes it: the inverse of `nameFromBytes`. */
export function systemPath(path: string): string | Buffer {
  if (path.isWellFormed()) return path;
  const bytesOf = (character: string): Buffer =>
    character.isWellFormed() ? Buffer.from(character) : Buffer.of(character.charCodeAt(0) - ESCAPE_BASE);
  return Buffer.concat(Array.from(path, bytesOf));
}
