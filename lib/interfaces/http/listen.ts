import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { codeOf, CommandError, messageOf, RemitError } from "../../platform/errors";
import { sendProblem } from "./problem";

export const HTTP_LIMITS = { headerBytes: 65_536, requestSeconds: 120 } as const;

/** Longer than the idle time of common proxies and clients, so that they are the ones to close. */
const KEEP_ALIVE_MS = 75_000;
/** How long answers that are under way get to finish at shutdown. */
const GRACE_MS = 1000;

export interface Listener {
  port: number;
  /** Until this is called, every request is told that the server is starting. */
  serve(handler: RequestListener): void;
  close(): Promise<void>;
}

function cannotListen(error: unknown, host: string, port: number): CommandError {
  const messages: Record<string, string> = {
    EADDRINUSE: `Port ${port} on ${host} is already in use; stop what is using it, or choose another with --port.`,
    EACCES: `This user may not listen on port ${port}; choose one above 1023 with --port.`,
  };
  const fallback = `Remit cannot listen on ${host} (${codeOf(error) ?? messageOf(error)}); give --host an address of this machine.`;
  return new CommandError(messages[codeOf(error) ?? ""] ?? fallback);
}

export async function listen({ host, port }: { host: string; port: number }): Promise<Listener> {
  let handler: RequestListener = (_request, response) =>
    sendProblem(response, new RemitError("unavailable", "Remit is starting. Try again in a moment."));
  const server = createServer(
    {
      maxHeaderSize: HTTP_LIMITS.headerBytes,
      requestTimeout: HTTP_LIMITS.requestSeconds * 1000,
      keepAliveTimeout: KEEP_ALIVE_MS,
    },
    (request, response) => handler(request, response),
  );
  await once(server.listen({ port, host, backlog: 4096 }), "listening").catch((error: unknown) => {
    throw cannotListen(error, host, port);
  });

  return {
    port: (server.address() as AddressInfo).port,
    serve: (ready) => (handler = ready),
    async close() {
      if (!server.listening) return;
      const cutOff = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cutOff);
    },
  };
}
