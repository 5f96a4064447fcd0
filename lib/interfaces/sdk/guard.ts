import { RemitClientError } from "./client-error";
import { ActionDeniedError } from "./denied-error";
import { asOutput, report } from "./report";
import { checkedSeconds, type Settings } from "./settings";
import { tell } from "./tell";
import { toJson } from "./transport";
import type { Action, Guard, Intent, Result, Verdict } from "./types";
import { waitFor } from "./wait-for";

const essenceOf = ({ type, parameters }: Action): string => toJson({ type, parameters });

function signalAmong(...args: unknown[]): AbortSignal | undefined {
  return args
    .flatMap((arg) => {
      const { signal, abortSignal } = Object(arg) as Record<string, unknown>;
      return [arg, signal, abortSignal];
    })
    .find((candidate) => candidate instanceof AbortSignal);
}

function warn(error: unknown, { id }: Verdict): void {
  console.warn(`Remit: the result of action ${id} was not recorded. ${asOutput(error)}`);
}

/** Never throws, and takes no signal: by now the tool has had its effect, and its caller needs its outcome. */
async function reportQuietly(settings: Settings, verdict: Verdict, result: () => Result): Promise<void> {
  try {
    await report(settings, verdict.id, result());
  } catch (error) {
    tell("onReportError", () => (settings.onReportError ?? warn)(error, verdict));
  }
}

function assertAllowed(verdict: Verdict): void {
  if (verdict.decision !== "allow") throw new ActionDeniedError(verdict);
  if (verdict.state !== "allowed") {
    throw new RemitClientError(
      "wrong_state",
      `Remit has this action as ${verdict.state}, so it was not run now.`,
    );
  }
}

export function guardTool<Args extends unknown[], Value>(
  settings: Settings,
  propose: Intent["propose"],
  tool: (...args: Args) => Value,
  guard: Guard<Args, Awaited<Value>>,
): (...args: Args) => Promise<Awaited<Value>> {
  const holdSeconds = checkedSeconds(guard.holdSeconds ?? settings.holdSeconds, "holdSeconds");
  const resultOf = guard.result ?? ((value: unknown): Result => ({ ok: true, output: asOutput(value) }));

  return async function guarded(this: unknown, ...args): Promise<Awaited<Value>> {
    const signal = (guard.signal ?? signalAmong)(...args);
    const action = guard.action(...args);
    const judged = essenceOf(action);
    const verdict = await waitFor(settings, await propose(action, { signal }), { signal, holdSeconds });
    assertAllowed(verdict);

    let value: Awaited<Value>;
    try {
      signal?.throwIfAborted();
      // The caller still holds the arguments, and may have changed them during the wait.
      if (essenceOf(guard.action(...args)) !== judged) {
        const message = "This call changed after Remit had judged it, so it was not performed.";
        throw new RemitClientError("action_changed", message);
      }
      value = await tool.apply(this, args);
    } catch (error) {
      await reportQuietly(settings, verdict, () => ({ ok: false, output: asOutput(error) }));
      throw error;
    }
    await reportQuietly(settings, verdict, () => resultOf(value));
    return value;
  };
}
