import { expect } from "../../../e2e/support/test";
import { test as base } from "./test";

/** How each client is given an agent's key in place of its provider's. */
const WITH_KEY = {
  "claude-code": (key) => ({ env: { ANTHROPIC_API_KEY: key } }),
  codex: (key) => ({
    env: { GATEWAY_KEY: key },
    args: ["--config", 'model_providers.scripted.env_key="GATEWAY_KEY"'],
  }),
  "gemini-cli": (key) => ({ env: { GEMINI_API_KEY: key } }),
  "copilot-cli": (key) => ({ env: { COPILOT_PROVIDER_API_KEY: key } }),
  opencode: (apiKey) => ({
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { scripted: { options: { apiKey } } } }) },
  }),
};

/** The client's base URL is Remit's, and Remit's upstream answers as the scripted model does. */
export const test = base.extend({
  model({ model, remit }, provide) {
    remit.provider.answer = async (response, { method, url, bytes }) => {
      const answer = await fetch(model.url + url, { method, body: method === "POST" ? bytes : undefined });
      response.writeHead(answer.status, { "content-type": "text/event-stream" }).end(await answer.text());
    };
    return provide({ ...model, url: remit.url });
  },

  gateway({ driver, machine, model, remit }, provide) {
    const list = async (address) => (await remit.admin.ok.get(address)).items;
    return provide({
      /** Until the client ends, however it does. */
      async run(key, prompt, steps) {
        model.script(prompt, steps);
        const { args = [], env } = WITH_KEY[driver.name](key);
        const { exited, printed } = machine.start([...driver.args(prompt), ...args], { env });
        return { status: await exited, printed: printed.stdout + printed.stderr };
      },
      /** The only one, with its requests from the first on. */
      async session() {
        const sessions = await list("/agent-sessions");
        expect(sessions).toHaveLength(1);
        const requests = await list(`/agent-sessions/${sessions[0].id}/requests`);
        return { ...sessions[0], requests: requests.reverse() };
      },
    });
  },
});
