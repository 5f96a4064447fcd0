import type { Services } from "../../services";
import { findPolicyPaths } from "./policy-paths";
import { queueMirror } from "./queue-mirror";
import { watchFile } from "./watch-file";

/** The paths are guarded once this returns. `stopped` settles when the watcher has seen `services.stopping`. */
export async function startSync(services: Services): Promise<{ stopped?: Promise<void> | undefined }> {
  const { file, mirror } = services.modelSync;
  if (file || mirror) services.remit.policyPaths = await findPolicyPaths(services.modelSync);
  if (mirror) await services.writer.commit((tx) => queueMirror(services, tx));
  return { stopped: file && watchFile(services, file) };
}
