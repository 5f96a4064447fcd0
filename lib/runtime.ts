import { setMaxListeners } from "node:events";
import type { CustomDetector } from "./features/anomalies/custom-detectors";
import { Watcher } from "./features/anomalies/watcher";
import type { CustomValidator } from "./features/decisions/custom-validators";
import { settleAbandoned } from "./features/gateway/settle-request";
import { Authenticator } from "./features/identity/authenticator";
import type { Services } from "./features/services";
import { sweepExpired } from "./features/use-case/sweep-expired";
import { JOBS } from "./features/use-cases";
import { ensureWorldModel } from "./features/world-model/publish-world-model";
import { startSync } from "./features/world-model/sync/start-sync";
import { openCheckpoints } from "./platform/checkpoints/open-checkpoints";
import type { DataFolder } from "./platform/data-folder";
import { openDatabase } from "./platform/database/open-database";
import { EventBus } from "./platform/event-log/event-bus";
import { HeadKeeper } from "./platform/event-log/head-keeper";
import { JobRunner } from "./platform/jobs/job-runner";
import { loadKeys } from "./platform/keys";
import type { Logger } from "./platform/logger";
import type { Sandbox } from "./platform/sandbox/sandbox";
import { createLocalHost } from "./platform/workspace/local-host";
import { Writer } from "./platform/writer/writer";

const SWEEP_EVERY_MS = 3_600_000;

export interface RuntimeOptions {
  folder: DataFolder;
  address: { hosts: string[]; port: number; publicUrl: string };
  validators: readonly CustomValidator[];
  detectors: readonly CustomDetector[];
  extraction: Services["extraction"];
  upstreams: Services["upstreams"];
  smtp: Services["smtp"];
  modelSync: Services["modelSync"];
  sandbox: Sandbox | undefined;
  now: () => Date;
  logger: Logger;
}

export interface Runtime {
  services: Services;
  authenticator: Authenticator;
  /** Stops running actions and records their results. Requests can still be answered afterwards. */
  stopWork(): Promise<void>;
  close(): Promise<void>;
}

/** Opens the database and starts the jobs: all of Remit but its entrances. */
export async function openRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { folder, address, validators, extraction, now, logger } = options;
  const database = await openDatabase(folder.databaseFile);
  const { db } = database;
  const keys = loadKeys(folder.path, { firstStart: (await db.event.findFirst()) === null });
  const checkpoints = openCheckpoints({ dataDir: folder.path, key: keys.sealing });
  const events = new EventBus();
  const runners = new Map<string, JobRunner>();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  const watcher = new Watcher(() => services, options.detectors);
  const writer = new Writer({
    database,
    heads: new HeadKeeper(keys),
    now,
    logger,
    onCommitted(committed) {
      events.publish(committed.events);
      watcher.notice(committed.events);
      for (const kind of committed.jobKinds) runners.get(kind)?.wake();
    },
  });
  const services: Services = {
    db,
    writer,
    events,
    keys,
    logger,
    now,
    localHost: { ...createLocalHost(options.sandbox), checkpoints },
    validators,
    watcher,
    extraction,
    remit: { dataDir: folder.path, hosts: address.hosts, port: address.port },
    publicUrl: address.publicUrl,
    upstreams: options.upstreams,
    smtp: options.smtp,
    sending: new Map(),
    worldModels: new Map(),
    modelSync: options.modelSync,
    stopping: stopping.signal,
  };

  await ensureWorldModel(services);
  await watcher.start();
  await settleAbandoned(services);
  await sweepExpired(services);
  const sync = await startSync(services);
  const sweeper = setInterval(() => {
    sweepExpired(services).catch((error: unknown) =>
      logger.error("Expired records could not be swept", error),
    );
  }, SWEEP_EVERY_MS);
  for (const job of JOBS) {
    runners.set(
      job.name,
      new JobRunner(job.name, (payload) => job.run(services, payload), {
        db,
        writer,
        now,
        logger,
        atOnce: job.atOnce,
      }),
    );
  }
  for (const runner of runners.values()) runner.start();

  async function stopWork(): Promise<void> {
    clearInterval(sweeper);
    const stopped = [...runners.values()].map((runner) => runner.stop());
    stopping.abort();
    await Promise.all([...stopped, sync.stopped]);
  }

  return {
    services,
    authenticator: new Authenticator(services),
    stopWork,
    async close() {
      await stopWork();
      await watcher.stop();
      await writer.idle();
      await checkpoints.close();
      await database.close();
    },
  };
}
