import { codeOf } from "../errors";

/** Its message completes a sentence about the peer. It quotes nothing, as a peer's words may repeat a credential. */
export class PeerFailure extends Error {
  override readonly name = "PeerFailure";

  constructor(
    message: string,
    /** No connection was made, so the peer never saw the request. */
    readonly unsent = false,
  ) {
    super(message);
  }
}

export interface Bounds {
  seconds: number;
  bytes: number;
  signal?: AbortSignal | undefined;
}

/** With these, no connection was made. */
export const UNSENT =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH)$|CERT|^ERR_TLS|^UNABLE_TO_VERIFY/;

async function readBounded({ body }: Response, bytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    if ((size += chunk.length) > bytes) throw new PeerFailure(`gave an answer of over ${bytes} bytes`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** One exchange, read whole. It rejects only with a `PeerFailure`. */
export async function boundedFetch(
  url: string | URL,
  request: RequestInit,
  { seconds, bytes, signal }: Bounds,
): Promise<{ status: number; text: string }> {
  const cutOff = new AbortController();
  const stop = (): void => cutOff.abort(new PeerFailure("was cut off"));
  const timer = setTimeout(
    () => cutOff.abort(new PeerFailure(`did not answer within ${seconds} s`)),
    seconds * 1000,
  );
  signal?.addEventListener("abort", stop);
  try {
    if (signal?.aborted) throw new PeerFailure("was cut off", true);
    // A redirect would carry the credential to another host.
    const response = await fetch(url, { ...request, redirect: "manual", signal: cutOff.signal });
    return { status: response.status, text: await readBounded(response, bytes) };
  } catch (error) {
    const cause: unknown = cutOff.signal.reason ?? error;
    if (cause instanceof PeerFailure) throw cause;
    const code = cause instanceof Error ? codeOf(cause.cause) : undefined;
    throw new PeerFailure("could not be reached", UNSENT.test(code ?? ""));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}
