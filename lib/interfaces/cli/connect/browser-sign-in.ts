import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { AgentRequest } from "../../../features/connections/agent-request";
import { CommandError } from "../../../platform/errors";
import { RemitClientError } from "../../sdk/client-error";
import { send } from "../../sdk/transport";
import { COMMAND_CALL_SECONDS } from "../api-caller";
import type { Surroundings } from "./surroundings";

/** How many polls in a row may go unanswered, as they do while the server restarts. */
export const MAX_FAILED_POLLS = 30;

const startedSchema = z.object({
  code: z.string(),
  secret: z.string(),
  url: z.url({ protocol: /^https?$/ }),
});

const confirmedSchema = z.object({
  status: z.literal("confirmed"),
  user: z.object({ name: z.string() }),
  key: z.string(),
  approvalId: z.string().optional(),
});
const collectedSchema = z.union([confirmedSchema, z.object({ status: z.enum(["pending", "refused"]) })]);

/** The link has been printed, so a browser that does not start is no failure. */
async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  const browser = await open(url).catch(() => undefined);
  browser?.on("error", () => undefined);
}

function isPassing(error: unknown): boolean {
  if (!(error instanceof RemitClientError)) return false;
  return error.code === "unreachable" || error.code === "timeout" || (error.status ?? 0) >= 500;
}

/** Waits until a person confirms in the panel. Gives the key of `agent`, or without one, that person's token. */
export async function signInByBrowser(
  here: Surroundings,
  url: string,
  { agent, browser }: { agent?: AgentRequest; browser?: boolean | undefined },
): Promise<z.infer<typeof confirmedSchema>> {
  const post = <Answer>(path: string, input: object, schema: z.ZodType<Answer>): Promise<Answer> =>
    send({ url, key: "" }, { method: "POST", path, input, seconds: COMMAND_CALL_SECONDS }, schema);

  const started = await post("/sign-ins", { machine: here.machine, agent }, startedSchema);
  here.say(`Confirm the code ${started.code} at`, `  ${started.url}`, "Waiting…");
  const hasDesktop =
    here.platform === "darwin" ||
    here.env.DISPLAY ||
    here.env.WAYLAND_DISPLAY ||
    here.env.WSL_DISTRO_NAME ||
    here.env.BROWSER;
  if (browser !== false && hasDesktop) void openBrowser(started.url);

  for (let failures = 0; ;) {
    await sleep(1000);
    try {
      const answer = await post("/sign-ins/collect", { secret: started.secret }, collectedSchema);
      if (answer.status === "confirmed") return answer;
      if (answer.status === "refused")
        throw new CommandError("The sign-in was refused. Nothing was changed.");
      failures = 0;
    } catch (error) {
      if (error instanceof RemitClientError && error.code === "rejected_link")
        throw new CommandError(error.message);
      if (!isPassing(error) || ++failures >= MAX_FAILED_POLLS) throw error;
    }
  }
}
