import { identifierSchema } from "../../engine/text";
import { callEndSchema, callResultInput, examineResult, finishCall } from "../conversations/finish-call";
import { command } from "../use-case/use-case";
import { MCP_LIMITS } from "./limits";

export const reportToolResult = command({
  permission: "session:drive",
  input: callResultInput.pick({ ok: true, output: true, digest: true }).extend({ id: identifierSchema }),
  output: callEndSchema,
  prepare: (call) => examineResult(call, call.input.id, MCP_LIMITS.keptResultChars),
  commit: ({ services, tx, prepared }) => finishCall(services, tx, prepared),
  isUnhurried: ({ observation }) => !observation,
  respond: (_call, receipt) => Promise.resolve(receipt),
});
