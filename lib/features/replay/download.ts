import { z } from "zod";

/** The answer of a use case that gives a file. Its chunks are read only as fast as they are taken. */
export interface Download {
  name: string;
  mediaType: string;
  chunks: AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;
}

export const downloadSchema = z.custom<Download>();
