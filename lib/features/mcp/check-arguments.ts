import { createContext, Script } from "node:vm";
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import { shorten } from "../../engine/policy/describe-effect";
import { codeOf, messageOf } from "../../platform/errors";
import { modernise, regExp } from "./foreign-schemas";
import { MCP_LIMITS } from "./limits";

/** Neither member means that the arguments fit. `unchecked` completes "… because". */
export interface Fit {
  invalid?: string | undefined;
  unchecked?: string | undefined;
}
export type ArgumentCheck = (given: object) => Fit;

/** Keywords of a server's own are ignored, formats are advice, and no reference is ever fetched. */
const OPTIONS: Options = {
  strict: false,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  ownProperties: true,
  inlineRefs: false,
  logger: false,
  // In binary, 19.99 is no multiple of 0.01.
  multipleOfPrecision: 6,
  code: { regExp },
};

/** Only these can make a check take longer than reading its input. */
const MAY_BE_SLOW = /"(?:pattern|patternProperties|\$ref|\$dynamicRef|\$recursiveRef|uniqueItems)":/;

const timed = { script: new Script("work()"), context: createContext({}) };

function inTime<Result>(work: () => Result): Result {
  Object.assign(timed.context, { work });
  return timed.script.runInContext(timed.context, { timeout: MCP_LIMITS.validationMs }) as Result;
}

function compile({ $schema, ...schema }: Record<string, unknown>): ValidateFunction {
  const named = typeof $schema === "string" ? $schema : "";
  const dialect = /draft-0\d/.test(named) ? Ajv : named.includes("2019-09") ? Ajv2019 : Ajv2020;
  const by = (Dialect: typeof dialect): ValidateFunction =>
    new Dialect(OPTIONS).removeKeyword("id").compile({ ...schema, $async: false });
  try {
    return by(dialect);
  } catch (error) {
    // Before 2025-11-25 the protocol named no default, and servers wrote draft-07.
    if (named !== "") throw error;
    return by(Ajv);
  }
}

/** Names members, and never quotes a value. */
function describe({ instancePath, message = "is not valid", params }: ErrorObject): string {
  const { additionalProperty, allowedValues } = params as Record<string, unknown>;
  const detail = additionalProperty ?? allowedValues;
  const where = instancePath === "" ? "they" : instancePath.slice(1);
  return shorten(`${where} ${message}${detail === undefined ? "" : ` (${JSON.stringify(detail)})`}`, 400);
}

function causeOf(error: unknown): string {
  return codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" || /timed out/.test(messageOf(error))
    ? `checking them takes over ${MCP_LIMITS.validationMs} ms`
    : `the schema cannot be used (${shorten(messageOf(error))})`;
}

/** Never throws: the schema is a stranger's. A tool without one takes anything. */
export function compileArgumentCheck(inputSchema: unknown): ArgumentCheck {
  let validate: ValidateFunction;
  try {
    validate = compile(modernise(Object(inputSchema)) as Record<string, unknown>);
  } catch (error) {
    return () => ({ unchecked: causeOf(error) });
  }
  const mayBeSlow = MAY_BE_SLOW.test(JSON.stringify(inputSchema ?? {}));
  return (given) => {
    try {
      if (mayBeSlow ? inTime(() => validate(given)) : validate(given)) return {};
      const last = validate.errors?.at(-1);
      return { invalid: last ? describe(last) : "they are not valid" };
    } catch (error) {
      return { unchecked: causeOf(error) };
    }
  };
}
