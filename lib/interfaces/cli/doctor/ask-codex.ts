import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { z } from "zod";
import { VERSION } from "../../../platform/package-root";
import type { Surroundings } from "../connect/surroundings";

export const ASK_CODEX_SECONDS = 20;

const listedHookSchema = z.object({
  eventName: z.string(),
  command: z.string().nullish(),
  matcher: z.string().nullish(),
  timeoutSec: z.number().nullish(),
  sourcePath: z.string(),
  enabled: z.boolean(),
  trustStatus: z.string(),
});

const listingSchema = z.object({
  hooks: z.array(listedHookSchema),
  warnings: z.array(z.string()),
  errors: z.array(z.object({ message: z.string() })),
});
export type CodexListing = z.infer<typeof listingSchema>;

const replySchema = z.object({
  id: z.number(),
  result: z
    .object({ data: z.array(listingSchema).optional() })
    .optional()
    .catch(undefined),
});

function readReply(line: string): z.infer<typeof replySchema> | undefined {
  try {
    return replySchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

/** The hooks that Codex itself finds from this folder. Gives nothing when it is not on the PATH, or does not tell. */
export async function askCodex({ env, cwd }: Surroundings): Promise<CodexListing | undefined> {
  const codex = spawn("codex", ["app-server"], {
    cwd,
    env: env as NodeJS.ProcessEnv,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const lines = createInterface(codex.stdout);
  const timer = setTimeout(() => lines.close(), ASK_CODEX_SECONDS * 1000);
  codex.on("error", () => lines.close()).stdin.on("error", () => undefined);
  const send = (message: object): boolean => codex.stdin.write(`${JSON.stringify(message)}\n`);
  try {
    send({ id: 1, method: "initialize", params: { clientInfo: { name: "remit", version: VERSION } } });
    for await (const line of lines) {
      const reply = readReply(line);
      if (reply?.id === 2) return reply.result?.data?.[0];
      if (reply?.id !== 1) continue;
      send({ method: "initialized" });
      send({ id: 2, method: "hooks/list", params: { cwds: [cwd] } });
    }
    return undefined;
  } finally {
    clearTimeout(timer);
    codex.stdin.end();
    codex.kill();
  }
}
