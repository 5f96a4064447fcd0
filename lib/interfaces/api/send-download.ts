import type { Download } from "../../features/replay/download";
import type { Logger } from "../../platform/logger";
import { asRefusal } from "../http/problem";

const FILE_NAME_CHARS = 120;

/** A failure part-way breaks the connection, so that half a file never passes for a whole one. */
export function downloadResponse({ name, mediaType, chunks }: Download, logger: Logger): Response {
  const source = (async function* () {
    yield* chunks;
  })();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await source.next().catch((error: unknown) => Promise.reject(asRefusal(error, logger)));
      if (next.done) controller.close();
      else controller.enqueue(typeof next.value === "string" ? Buffer.from(next.value) : next.value);
    },
    cancel: async () => void (await source.return()),
  });
  const fileName = name
    .replace(/[^\w.-]+/g, "_")
    .replace(/^\./, "_")
    .slice(-FILE_NAME_CHARS);
  return new Response(body, {
    headers: {
      "content-type": mediaType,
      "content-disposition": `attachment; filename="${fileName}"`,
      "transfer-encoding": "chunked",
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
    },
  });
}
