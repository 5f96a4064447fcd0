import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { ANOMALY_KINDS, isSterner } from "../../engine/anomalies/kinds";
import type { WorldModel } from "../../engine/world-model/world-model";
import type { NewEvent } from "../../platform/event-log/envelope";
import type { Services } from "../services";
import { latestKnownWorldModel } from "../world-model/current-world-model";
import { CustomDetectors, type CustomDetector } from "./custom-detectors";
import { Notebook, type Sighting } from "./notebook";
import { raiseAnomaly, utmostResponse } from "./raise-anomaly";
import { PAGE_SIZE, readPage, type LogRow } from "./read-log";
import { Restraints } from "./restraints";
import { CURSOR } from "./states";
import { WATCHED, watchEvent } from "./watch-event";
import type { Watching } from "./watching";

/** Events are read in batches, and what only the charts wait for is written in larger ones. */
const READ_AFTER_MS = 100;
const WRITE_AFTER_MS = 2000;
const MOST_UNWRITTEN = 5000;
const REFUSAL_WAIT_MS = 1000;

/** After these, baselines and restraints are read afresh. */
const RESETS = new Set(["anomaly.reviewed", "intent.resumed"]);

const isRefusal = ({ facts }: NewEvent): boolean =>
  "decision" in facts &&
  facts.decision === "deny" &&
  "rules" in facts &&
  !String(facts.rules).includes("intent.halted");

/** Follows the log behind the decisions, from a place that is stored with all that it has learnt up to there. */
export class Watcher implements Watching {
  readonly restraints = new Restraints(() => this.services().now());
  private readonly custom: CustomDetectors;
  private notebook: Notebook | undefined;
  private turn: Promise<void> = Promise.resolve();
  private nextPass: Promise<void> | undefined;
  private readTimer: NodeJS.Timeout | undefined;
  private writeTimer: NodeJS.Timeout | undefined;
  private wantsWrite = false;
  private isOn = false;
  /** By intent, the pass that will read its latest refusal. */
  private readonly refusals = new Map<string, Promise<void>>();

  constructor(
    private readonly services: () => Services,
    detectors: readonly CustomDetector[],
  ) {
    this.custom = new CustomDetectors(services, detectors, () => this.readSoon());
  }

  get detectors(): Watching["detectors"] {
    return this.custom.standings;
  }

  async start(): Promise<void> {
    await this.restraints.load(this.services().db);
    // Fixes the place from which a first start reads.
    await this.open().edit(CURSOR, "");
    this.isOn = true;
    void this.pass({ write: true });
  }

  /** For the events of each commit. */
  notice(events: readonly NewEvent[]): void {
    if (!this.isOn) return;
    for (const event of events) {
      const { type, intentId } = event;
      if (RESETS.has(type) || type === "action.changed") void this.pass();
      else if (WATCHED.has(type)) this.readSoon();
      if (intentId === null || !isRefusal(event)) continue;
      const pass = this.pass();
      this.refusals.set(intentId, pass);
      void pass.then(() => this.refusals.get(intentId) === pass && this.refusals.delete(intentId));
    }
  }

  afterRefusals(intentId: string): Promise<void> | undefined {
    const pass = this.refusals.get(intentId);
    return pass && Promise.race([pass, sleep(REFUSAL_WAIT_MS, undefined, { ref: false })]);
  }

  async caughtUp(): Promise<void> {
    await this.services().writer.caughtUp();
    await this.pass();
    await this.custom.idle();
    await this.pass({ write: true });
  }

  async stop(): Promise<void> {
    this.custom.stop();
    await this.pass({ write: true });
    this.isOn = false;
    await this.turn;
    clearTimeout(this.readTimer);
    clearTimeout(this.writeTimer);
  }

  private open(): Notebook {
    return (this.notebook ??= new Notebook(this.services().db));
  }

  private readSoon(): void {
    this.readTimer ??= setTimeout(() => void this.pass(), READ_AFTER_MS).unref();
  }

  private writeSoon(): void {
    this.writeTimer ??= setTimeout(() => {
      this.writeTimer = undefined;
      void this.pass({ write: true });
    }, WRITE_AFTER_MS).unref();
  }

  /** One at a time, and callers share the one that has not begun. Never rejects. */
  private pass({ write = false } = {}): Promise<void> {
    this.wantsWrite ||= write;
    return (this.nextPass ??= this.turn =
      this.turn.then(async () => {
        await nextTurn();
        clearTimeout(this.readTimer);
        const { wantsWrite } = this;
        [this.nextPass, this.readTimer, this.wantsWrite] = [undefined, undefined, false];
        try {
          if (this.isOn) await this.readToEnd(wantsWrite);
        } catch (error) {
          this.services().logger.error("Anomalies could not be looked for", error);
          // The next pass starts again from what is stored.
          this.notebook = undefined;
          this.writeSoon();
        }
      }));
  }

  private async readToEnd(write: boolean): Promise<void> {
    const services = this.services();
    const { db } = services;
    const notebook = this.open();
    const worldModel = await latestKnownWorldModel(services);
    const watches = ANOMALY_KINDS.some((kind) => worldModel.document.anomalies[kind] !== "off");
    if (!watches && this.custom.standings.length === 0)
      Object.assign(await notebook.edit(CURSOR, ""), await CURSOR.fresh(db, ""));

    for (let isAtEnd = false; !isAtEnd;) {
      const rows = await readPage(db, (await notebook.read(CURSOR, "")).seq);
      isAtEnd = rows.length < PAGE_SIZE;
      const acts = await this.look(notebook, worldModel, rows);
      if (acts || notebook.size > MOST_UNWRITTEN || (isAtEnd && write))
        await this.write(notebook, worldModel);
      if (!isAtEnd) await nextTurn();
    }
    if (notebook.size > 0) this.writeSoon();
  }

  /** Gives whether an agent's next action depends on what was found. */
  private async look(notebook: Notebook, worldModel: WorldModel, rows: LogRow[]): Promise<boolean> {
    const { db, logger } = this.services();
    const readUpTo = async (seq: number): Promise<void> => void ((await notebook.edit(CURSOR, "")).seq = seq);
    let seen = notebook.sightings.length;
    for (const row of rows) {
      if (RESETS.has(row.type)) {
        await readUpTo(Number(row.seq) - 1);
        await this.write(notebook, worldModel, { baselines: row.type === "anomaly.reviewed" });
        seen = 0;
      }
      if (!WATCHED.has(row.type)) continue;
      try {
        await watchEvent(db, notebook, worldModel, row);
      } catch (error) {
        logger.error(`Event ${row.seq} could not be looked at for anomalies`, error);
      }
      this.custom.note(row);
    }
    if (rows.length > 0) await readUpTo(Number(rows.at(-1)?.seq));
    notebook.sightings.push(...this.custom.takeSightings());
    return notebook.sightings.slice(seen).some((sighting) => actsOn(sighting, worldModel));
  }

  private async write(notebook: Notebook, worldModel: WorldModel, { baselines = false } = {}): Promise<void> {
    const services = this.services();
    if (notebook.size > 0) {
      await services.writer.commit(async (tx) => {
        for (const sighting of notebook.sightings) await raiseAnomaly(services, tx, worldModel, sighting);
        await notebook.write(tx);
      });
    }
    notebook.turnPage({ baselines });
    await this.restraints.load(services.db);
  }
}

function actsOn(sighting: Sighting, worldModel: WorldModel): boolean {
  const response = utmostResponse(sighting, worldModel);
  return response !== "off" && isSterner(response, "warn");
}
