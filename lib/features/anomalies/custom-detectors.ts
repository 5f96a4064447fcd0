import { z } from "zod";
import { ANOMALY_LIMITS } from "../../engine/anomalies/limits";
import { messageOf } from "../../platform/errors";
import { redactText } from "../../platform/redaction/redact";
import { withinSeconds } from "../../platform/within-seconds";
import { anomalyKindSchema, severitySchema } from "../audit/events/anomalies";
import { recordEvent } from "../audit/record-event";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { readExecution, type Execution, type ExecutionContext } from "./execution-context";
import type { Sighting } from "./notebook";
import type { LogRow } from "./read-log";

const answerSchema = z
  .array(
    z.object({
      type: anomalyKindSchema,
      severity: severitySchema,
      message: z.string().trim().min(1).max(500),
      actionId: z.string().optional(),
    }),
  )
  .max(ANOMALY_LIMITS.detectorFindings);

/** An installation's own. */
export interface CustomDetector {
  name: string;
  detect(execution: ExecutionContext): Promise<z.input<typeof answerSchema>> | z.input<typeof answerSchema>;
}

const FAILURES_BEFORE_REST = 3;

interface Standing {
  name: string;
  detector: CustomDetector;
  fault?: string | undefined;
  failures: number;
  restsUntil: number;
}

/** Shows each run that has moved on to the custom detectors, apart from the built-in ones, which never wait for them. */
export class CustomDetectors {
  readonly standings: Standing[];
  private readonly moved = new Set<string>();
  private readonly sightings: Sighting[] = [];
  private working: Promise<void> | undefined;
  private isStopped = false;

  constructor(
    private readonly services: () => Services,
    detectors: readonly CustomDetector[],
    private readonly onSighting: () => void,
  ) {
    this.standings = detectors.map((detector) => ({
      name: detector.name,
      detector,
      failures: 0,
      restsUntil: 0,
    }));
  }

  note({ type, intentId }: LogRow): void {
    if (this.standings.length === 0 || intentId === null || !type.startsWith("action.")) return;
    this.moved.add(intentId);
    this.working ??= this.work().finally(() => (this.working = undefined));
  }

  takeSightings(): Sighting[] {
    return this.sightings.splice(0);
  }

  async idle(): Promise<void> {
    await this.working;
  }

  /** What is under way is not waited for. */
  stop(): void {
    this.isStopped = true;
  }

  private async work(): Promise<void> {
    const { db, logger } = this.services();
    // An intent that moves again meanwhile goes to the end of the set.
    for (const intentId of this.moved) {
      this.moved.delete(intentId);
      if (this.isStopped) return;
      try {
        const execution = await readExecution(db, intentId);
        if (execution.context.actions.length > 0)
          for (const standing of this.standings) await this.consult(standing, execution);
      } catch (error) {
        if (!this.isStopped) logger.error("Custom detectors could not be consulted", error);
      }
    }
  }

  private async consult(standing: Standing, { context, spotOf }: Execution): Promise<void> {
    const { name, detector } = standing;
    if (this.services().now().getTime() < standing.restsUntil) return;
    try {
      const answer = await withinSeconds(ANOMALY_LIMITS.detectorSeconds, () =>
        detector.detect(structuredClone(context)),
      );
      const parsed = answerSchema.safeParse(answer);
      if (!parsed.success)
        throw new Error(`Its answer is not a list of anomalies: ${z.prettifyError(parsed.error)}`);
      const sightings = parsed.data.map(({ type: kind, severity, message: sentence, actionId }): Sighting => {
        const spot = spotOf(actionId);
        if (!spot) throw new Error("It named an action that it was not shown");
        return { custom: name, spot, finding: { kind, topic: "", severity, sentence, warrants: "halt" } };
      });
      this.sightings.push(...sightings.sort((one, other) => one.spot.seq - other.spot.seq));
      Object.assign(standing, { fault: undefined, failures: 0 });
      if (sightings.length > 0) this.onSighting();
    } catch (error) {
      await this.report(standing, error);
    }
  }

  private async report(standing: Standing, error: unknown): Promise<void> {
    if (this.isStopped) return;
    const services = this.services();
    const cause = (standing.fault = redactText(messageOf(error).slice(0, 2000)).slice(0, 300));
    if (++standing.failures >= FAILURES_BEFORE_REST)
      standing.restsUntil = services.now().getTime() + ANOMALY_LIMITS.detectorRestMinutes * 60_000;
    if (standing.failures > 1) return;
    services.logger.error(`The detector ${standing.name} failed`, error);
    await services.writer.commit((tx) =>
      recordEvent(tx, {
        type: "detector.failed",
        actorId: SYSTEM,
        facts: { detector: standing.name },
        content: { cause },
      }),
    );
  }
}
