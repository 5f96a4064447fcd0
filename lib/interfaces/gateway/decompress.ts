import { promisify } from "node:util";
import zlib from "node:zlib";

type Decoder = (bytes: Buffer, options: { maxOutputLength: number }, done: zlib.CompressCallback) => void;

/** Node has zstd from version 22.15 on. */
const { zstdDecompress } = zlib as { zstdDecompress?: Decoder };

const DECODERS = new Map<string, Decoder | undefined>([
  ["gzip", zlib.gunzip],
  ["deflate", zlib.inflate],
  ["br", zlib.brotliDecompress],
  ["zstd", zstdDecompress],
]);

export const isPlain = (encoding: string | undefined): boolean => !encoding || encoding === "identity";

/** Undefined for an encoding that this Node cannot read. It rejects on damage, and past `maxOutputLength`. */
export function decompress(
  encoding: string,
  bytes: Buffer,
  maxOutputLength: number,
): Promise<Buffer> | undefined {
  const decoder = DECODERS.get(encoding.toLowerCase());
  return decoder && promisify(decoder)(bytes, { maxOutputLength });
}
