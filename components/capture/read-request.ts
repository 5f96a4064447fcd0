import { previewIntent } from "@/app/actions/intents";
import type { IntentSource, StructureClaim, StructuredIntent } from "@/lib/engine/intent/structured-intent";
import type { OutputOf } from "@/lib/features/use-cases";
import type { Result } from "@/lib/interfaces/panel/bridge";
import { toClaim, type Corrections } from "./corrections";

export interface Request {
  rawInput: string;
  source: IntentSource;
  agentId: string;
  workspace: string;
  sessionId?: string | undefined;
}

export interface Reading {
  /** From the words alone. */
  uncorrected: StructuredIntent;
  claim: StructureClaim | undefined;
  preview: OutputOf<"previewIntent">;
}

/** The preview and the submission both come through here, so what is shown is what is sent. */
export async function readRequest(request: Request, corrections: Corrections): Promise<Result<Reading>> {
  const plain = await previewIntent(request);
  if (!plain.ok) return plain;
  const uncorrected = plain.value.structured;
  const claim = toClaim(uncorrected, corrections);
  const final = claim ? await previewIntent({ ...request, structured: claim }) : plain;
  return final.ok ? { ok: true, value: { uncorrected, claim, preview: final.value } } : final;
}
