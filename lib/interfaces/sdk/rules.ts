import { agentRulesSchema } from "./answers";
import { SDK_LIMITS } from "./limits";
import type { Settings } from "./settings";
import { tell } from "./tell";
import { send } from "./transport";
import type { AgentRules, Rules, Verdict } from "./types";

export interface RulesFollower {
  readonly current: Rules | undefined;
  /** Never rejects. A read that fails is tried again at the next verdict. */
  notice(verdict: Verdict, signal: AbortSignal | undefined): Promise<void>;
}

/** Every server begins with it, and it has nothing to tell. */
const SHIPPED_VERSION = "1.0";

const wordingOf = ({ text, version }: Rules): string => text.replace(version, "");

const hasAny = ({ invariants, standingGrants }: AgentRules): boolean =>
  standingGrants.length > 0 || invariants.some(({ upkeep }) => upkeep !== "built_in");

/**
 * Keeps one intent's rules current. It also reads them when the version moves, since the server stops saying
 * `rulesChanged` once any of the agent's intents has read them, and does not say it when the last rule is removed.
 */
export function followRules(settings: Settings, intentId: string, first: Rules | undefined): RulesFollower {
  let current = first;
  let version = first?.version ?? SHIPPED_VERSION;
  let reading: Promise<void> | undefined;

  async function read(signal: AbortSignal | undefined): Promise<void> {
    const seconds = Math.min(settings.timeoutSeconds, SDK_LIMITS.sdkRulesSeconds);
    const request = { method: "GET", path: "/world-model/rules", input: {}, seconds, signal } as const;
    const answer = await send(settings, request, agentRulesSchema);
    version = answer.version;
    if (current ? wordingOf(current) === wordingOf(answer) : !hasAny(answer)) return;
    const rules = (current = { version, text: answer.text });
    tell("onRules", () => settings.onRules?.({ ...rules, intentId }));
  }

  return {
    get current() {
      return current;
    },
    async notice({ rulesChanged, worldModelVersion }, signal) {
      if (!rulesChanged && (worldModelVersion ?? version) === version) return;
      await (reading ??= read(signal)
        .catch(() => undefined)
        .finally(() => (reading = undefined)));
    },
  };
}
