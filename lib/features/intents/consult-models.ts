import { readRequest, type CaptureRequest } from "../../engine/capture/reading/read-request";
import type { StructuredIntent } from "../../engine/intent/structured-intent";
import { applyProposal } from "../../engine/proposal/apply-proposal";
import { PROPOSAL_INSTRUCTIONS, proposalSchema } from "../../engine/proposal/proposal";
import { askModel } from "../../platform/models/ask-model";
import { redactValue } from "../../platform/redaction/redact";
import type { Services } from "../services";

export const MAX_MODEL_INPUT_CHARS = 20_000;

/**
 * Tries each configured model in turn, and keeps the rules' reading if none answers. A model is shown only the
 * requester's own words, so that nothing in a pasted log can give it orders.
 */
export async function consultModels(
  { models, seconds }: Services["extraction"],
  request: CaptureRequest,
  captured: StructuredIntent,
): Promise<StructuredIntent> {
  if (models.length === 0) return captured;
  const ownWords = readRequest(request).text.slice(0, MAX_MODEL_INPUT_CHARS).toWellFormed();
  if (ownWords.trim() === "") return captured;

  const failures: string[] = [];
  const question = { instructions: PROPOSAL_INSTRUCTIONS, text: ownWords, answer: proposalSchema, seconds };
  for (const model of models) {
    const reply = await askModel(model, question);
    const about = { model: model.name, ownWords, place: request.place };
    const outcome = "answer" in reply ? applyProposal(captured, redactValue(reply.answer), about) : reply;
    if ("structured" in outcome) {
      return { ...outcome.structured, reading: { model: model.name, ...(failures[0] && { failures }) } };
    }
    failures.push(`${model.name} ${outcome.failure}.`);
  }
  return { ...captured, reading: { ...captured.reading, failures } };
}
