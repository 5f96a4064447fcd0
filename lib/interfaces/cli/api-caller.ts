import { z } from "zod";
import type { InputOf, OutputOf, UseCaseName } from "../../features/use-cases";
import { CommandError } from "../../platform/errors";
import { ROUTES } from "../api/routes";
import { RemitClientError } from "../sdk/client-error";
import { send } from "../sdk/transport";

/** How long a command waits for the server, beyond any wait that the call itself asks for. */
export const COMMAND_CALL_SECONDS = 60;

export type ApiCaller = <Name extends UseCaseName>(
  name: Name,
  input: InputOf<Name>,
  signal?: AbortSignal,
) => Promise<OutputOf<Name>>;

const BAD_INPUT_CODES = ["bad_settings", "invalid_input", "too_large"];

/** A call that failed. `status` and `problem` are there only when the server answered. */
export class ApiCallError extends CommandError {
  readonly code: string;
  readonly status: number | undefined;
  readonly problem: Record<string, unknown> | undefined;

  constructor({ message, code, status, problem }: RemitClientError) {
    super(message, status === 400 || BAD_INPUT_CODES.includes(code) ? 2 : 1);
    this.code = code;
    this.status = status;
    this.problem = problem;
  }
}

/** Checking each answer against its use case's schema would load the whole server. */
const answerSchema = z.looseObject({});

/** Calls the public API over HTTP. A refusal, or a server that is not there, ends the command with one sentence. */
export function apiCaller(url: string, secret: string): ApiCaller {
  return async <Name extends UseCaseName>(name: Name, input: InputOf<Name>, signal?: AbortSignal) => {
    const route = ROUTES.find(({ useCase }) => useCase === name);
    if (!route) throw new Error(`${name} has no route`);
    const asked = input as { wait?: unknown; seconds?: unknown };
    const seconds = COMMAND_CALL_SECONDS + (Number(asked.wait ?? asked.seconds) || 0);
    const request = { method: route.method, path: route.path, input, seconds, signal };
    try {
      return (await send({ url, key: secret }, request, answerSchema)) as OutputOf<Name>;
    } catch (error) {
      throw error instanceof RemitClientError ? new ApiCallError(error) : error;
    }
  };
}
