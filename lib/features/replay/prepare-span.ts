import { toUsd } from "../../engine/gateway/money";
import { LIMITS } from "../../engine/limits";
import { modelsOf, providerOf } from "../../engine/replay/attributes";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import type { Span } from "../../engine/replay/span";
import { codeOf, messageOf, RemitError } from "../../platform/errors";
import { Thread } from "../../platform/thread";
import { loadPriceList } from "../gateway/prices";
import type { Services } from "../services";
import { latestKnownWorldModel } from "../world-model/current-world-model";
import { cleanSpan, spanTooLarge } from "./clean-span";
import type { CleanSpan, SpanSummary } from "./stored-span";

/** Redacting more than this would hold decisions up. */
const CHARS_IN_PLACE = 20_000;

const cleaner = new Thread<Span>({
  title: "the thread that redacts spans",
  source: "lib/features/replay/worker.ts",
  bundle: "span-worker.js",
  idleSeconds: 300,
});

/** Of its names and texts, as they would be cut. */
function charsIn(value: unknown): number {
  if (typeof value === "string") return Math.min(value.length, REPLAY_LIMITS.attributeChars);
  if (typeof value !== "object" || value === null) return 1;
  const names = Array.isArray(value) ? 0 : charsIn(Object.keys(value));
  return Object.values(value).reduce((sum: number, member) => sum + charsIn(member), names);
}

async function cleanAside(span: Span): Promise<CleanSpan> {
  const chars = charsIn(span);
  if (chars > REPLAY_LIMITS.spanChars) throw spanTooLarge();
  if (chars <= CHARS_IN_PLACE) return cleanSpan(span);
  return (await cleaner.call(span).catch((error: unknown) => {
    throw codeOf(error) === "invalid_input" ? new RemitError("invalid_input", messageOf(error)) : error;
  })) as CleanSpan;
}

async function priceOf(
  services: Services,
  span: Span,
  { usage, start }: SpanSummary,
): Promise<number | undefined> {
  const { attributes = {} } = span;
  const models = modelsOf(attributes).map((model) => model.slice(0, LIMITS.nameChars));
  if (!usage || models.length === 0) return undefined;
  const { gateway } = (await latestKnownWorldModel(services)).document;
  const purchase = { provider: providerOf(attributes), models, usage, at: new Date(start) };
  const nanoUsd = (await loadPriceList())(gateway, purchase);
  return nanoUsd === undefined ? undefined : toUsd(nanoUsd);
}

/** Redacted, cut and priced. Throws if it is too large to keep. */
export async function prepareSpan(services: Services, span: Span): Promise<CleanSpan> {
  const clean = await cleanAside(span);
  clean.summary.usd ??= await priceOf(services, span, clean.summary);
  return clean;
}
