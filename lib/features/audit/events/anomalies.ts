import { z } from "zod";
import { ANOMALY_KINDS, KIND_NAMES, RESPONSES, SEVERITIES } from "../../../engine/anomalies/kinds";
import { because, event, type Sentences } from "./event-shape";

const id = z.string();
const text = z.string();

export const anomalyKindSchema = z.enum(ANOMALY_KINDS);
export const severitySchema = z.enum(SEVERITIES);
export const responseSchema = z.enum(RESPONSES);
export const reviewSchema = z.enum(["acknowledged", "false_alarm"]);

export const ANOMALY_EVENTS = {
  /** When it is first found, and again when a repeat is graver. */
  "anomaly.detected": event(
    {
      anomalyId: id,
      kind: anomalyKindSchema,
      detector: text,
      severity: severitySchema,
      response: responseSchema,
      agentId: id,
      agentSessionId: id,
      atActionId: id.optional(),
      worldModelVersion: text,
    },
    { sentence: text },
  ),
  "anomaly.reviewed": event(
    { anomalyId: id, kind: anomalyKindSchema, review: reviewSchema },
    { reason: text },
  ),
  /** A custom one, at the first of its failures in a row. */
  "detector.failed": event({ detector: text }, { cause: text }),
} as const;

export const ANOMALY_SENTENCES: Sentences<typeof ANOMALY_EVENTS> = {
  "anomaly.detected": ({ facts, content }) => `${KIND_NAMES[facts.kind]}: ${content.sentence}`,
  "anomaly.reviewed": ({ facts: { kind, review }, content }, actor) => {
    const what = `an anomaly (${KIND_NAMES[kind].toLowerCase()})`;
    return `${actor} ${review === "acknowledged" ? `acknowledged ${what}` : `marked ${what} as a false alarm`}${because(content.reason)}`;
  },
  "detector.failed": ({ facts, content }) => `The detector ${facts.detector} failed${because(content.cause)}`,
};
