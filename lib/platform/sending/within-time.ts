import { networkFailure, SendFailure } from "./send-failure";

export interface SendLimits {
  /** For the whole exchange, however slowly the receiver trickles. */
  seconds: number;
  /** Gives the attempt up at once. */
  stopping: AbortSignal;
}

/** Rejects only with a `SendFailure`. `signal` aborts once the exchange is over, to close its connection. */
export async function withinTime(
  { seconds, stopping }: SendLimits,
  exchange: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const over = new AbortController();
  try {
    await new Promise<void>((resolve, reject) => {
      const stop = (): void => reject(new SendFailure("Remit was shutting down."));
      if (stopping.aborted) return stop();
      stopping.addEventListener("abort", stop, { signal: over.signal });
      const timer = setTimeout(
        () => reject(new SendFailure(`No answer came within ${seconds} s.`)),
        seconds * 1000,
      );
      over.signal.addEventListener("abort", () => clearTimeout(timer));
      exchange(over.signal).then(resolve, reject);
    });
  } catch (error) {
    throw networkFailure(error);
  } finally {
    over.abort();
  }
}
