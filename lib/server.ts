import type { RequestListener } from "node:http";
import type { CustomDetector } from "./features/anomalies/custom-detectors";
import type { CustomValidator } from "./features/decisions/custom-validators";
import { ensureAdminAccess, type AdminAccess } from "./features/identity/ensure-admin-access";
import { MIRROR_OVERWRITES, mirrorOverwritesFile } from "./features/world-model/sync/policy-paths";
import { initialSync } from "./features/world-model/sync/sync-state";
import { withA2a } from "./interfaces/a2a/with-a2a";
import { API_PREFIX, createApi } from "./interfaces/api/create-api";
import { withGateway } from "./interfaces/gateway/create-gateway";
import { describeAddress } from "./interfaces/http/address";
import { listen } from "./interfaces/http/listen";
import { sendProblem } from "./interfaces/http/problem";
import { refusalOf } from "./interfaces/http/request-guard";
import { createMcpProxy, MCP_PREFIX } from "./interfaces/mcp/http/create-proxy";
import { withTraces } from "./interfaces/otlp/receive-traces";
import { startPanel } from "./interfaces/panel/start-panel";
import type { Config } from "./platform/config";
import { claimDataFolder } from "./platform/data-folder";
import { CommandError, notFound } from "./platform/errors";
import { stderrLogger, type Logger } from "./platform/logger";
import { findSandbox, type FoundSandbox } from "./platform/sandbox/find-sandbox";
import { openRuntime, type Runtime } from "./runtime";

export interface ServerOptions {
  /** False serves the API alone, which needs no build. */
  panel?: boolean;
  validators?: readonly CustomValidator[];
  detectors?: readonly CustomDetector[];
  /** Found beforehand, by a process that starts many servers. */
  containment?: FoundSandbox;
  now?: () => Date;
  logger?: Logger;
}

export interface RunningServer extends AdminAccess {
  url: string;
  runtime: Runtime;
  containment: FoundSandbox;
  close(): Promise<void>;
}

/** Answers agents directly, and hands everything else to Next, whose own handlers are far slower. */
function route(
  hosts: ReadonlySet<string>,
  publicUrl: string,
  api: RequestListener,
  mcp: RequestListener,
  panel: RequestListener,
): RequestListener {
  return (request, response) => {
    const refusal = refusalOf(request, hosts, publicUrl);
    if (refusal) return sendProblem(response, refusal);
    if (request.url?.startsWith(MCP_PREFIX)) return mcp(request, response);
    const forApi = request.url?.startsWith(API_PREFIX) || request.url?.startsWith("/healthz");
    (forApi ? api : panel)(request, response);
  };
}

const noPanel: RequestListener = (_request, response) => sendProblem(response, notFound("page"));

/** Resolves once the server is ready. If it cannot start, it leaves nothing open. */
export async function startServer(config: Config, options: ServerOptions = {}): Promise<RunningServer> {
  const { panel = true, validators = [], now = () => new Date(), logger = stderrLogger } = options;
  const closers: (() => unknown)[] = [];
  async function close(): Promise<void> {
    for (let closer = closers.pop(); closer; closer = closers.pop()) await closer();
  }

  const modelSync = initialSync(config.modelSync);
  if (await mirrorOverwritesFile(modelSync)) throw new CommandError(MIRROR_OVERWRITES, 2);

  try {
    const folder = claimDataFolder(config.dataDir);
    closers.push(() => folder.release());
    const listener = await listen(config);
    closers.push(() => listener.close());

    const address = describeAddress(config, listener.port);
    const containment = options.containment ?? (await findSandbox(config.sandbox));
    const runtime = await openRuntime({
      folder,
      address,
      validators,
      detectors: options.detectors ?? [],
      extraction: config.extraction,
      upstreams: config.upstreams,
      smtp: config.smtp,
      modelSync,
      sandbox: containment.sandbox,
      now,
      logger,
    });
    // Work stops first, so that callers who wait on it get their answers; the database closes last.
    closers.push(
      () => runtime.close(),
      () => listener.close(),
      () => runtime.stopWork(),
    );

    const gateway = withGateway(runtime, config.upstreams, panel ? await startPanel(runtime) : noPanel);
    // The gateway takes all else under /v1/.
    const pages = withA2a(runtime, withTraces(runtime, gateway));
    const access = await ensureAdminAccess(runtime.services, config.adminToken);
    listener.serve(
      route(new Set(address.hosts), address.publicUrl, createApi(runtime), createMcpProxy(runtime), pages),
    );
    return { ...access, url: address.url, runtime, containment, close };
  } catch (error) {
    await close();
    throw error;
  }
}
