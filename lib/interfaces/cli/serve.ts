import { readConfig } from "../../platform/config";
import { startServer } from "../../server";
import { loadExtensions } from "../extensions/load-extensions";
import { untilInterrupted } from "./until-interrupted";

export async function serve(flags: { host?: string; port?: string }): Promise<void> {
  const config = readConfig(process.env, flags);
  const interrupted = untilInterrupted();
  const server = await startServer(config, await loadExtensions(config.validatorsModule));

  const lines = [`Remit is running at ${server.url}`, `Its data is in ${config.dataDir}`];
  const { sandbox, lack } = server.containment;
  lines.push(
    sandbox
      ? `Its sandbox for commands is ${sandbox.kind}`
      : `It has no sandbox, so each command that it is to run asks first: ${lack}`,
  );
  if (server.setupUrl)
    lines.push("", "Create the first admin with this one-time link:", `  ${server.setupUrl}`);
  if (server.adminTokenRevoked)
    lines.push("", "This REMIT_ADMIN_TOKEN was revoked and no longer works; set a new value.");
  console.log(lines.join("\n"));

  await interrupted;
  await server.close();
}
