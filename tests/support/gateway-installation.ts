import { onTestFinished } from "vitest";
import { eventually } from "./eventually";
import { askThrough, sendThrough } from "./gateway";
import { startInstallation } from "./installation";
import { answerAsUsual, startProvider } from "./provider";

/** An installation whose upstreams are all one provider on loopback. `policy` is the world model's `gateway`. */
export async function startGateway({ policy, agent: settings, env } = {}) {
  const provider = await startProvider();
  onTestFinished(provider.stop);
  const remit = await startInstallation({ env: { ...provider.settings, ...env } });
  if (policy) await remit.publish(`gateway: ${JSON.stringify(policy)}`);
  if (settings) remit.agent = await remit.addAgent({ ownerId: remit.owner.id, ...settings });

  /** Once all that has ended is settled. */
  const read = (path) =>
    remit
      .services()
      .writer.caughtUp()
      .then(() => remit.admin.ok.get(path));
  const session = async (name = "default") => (await read(`/agent-sessions?name=${name}`)).items[0];
  return {
    ...remit,
    provider,
    read,
    session,
    ask: (api, options) => askThrough(remit, api, options),
    send: (api, options) => sendThrough(remit, api, options),
    /** Oldest first. */
    requests: async (name) =>
      (await read(`/agent-sessions/${(await session(name)).id}/requests`)).items.reverse(),
    events: async (type) =>
      (await read("/audit/events?limit=1000")).items.filter((each) => each.type === type).reverse(),

    /** The provider keeps its answers back until they are released. */
    holdAnswers() {
      const held = [];
      provider.answer = (...exchange) => held.push(exchange);
      return {
        arrived: (count) =>
          eventually(() => held.length >= count || Promise.reject(new Error(`${held.length} arrived`))),
        release() {
          provider.answer = answerAsUsual;
          for (const exchange of held.splice(0)) answerAsUsual(...exchange);
        },
      };
    },
  };
}
