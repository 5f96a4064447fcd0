import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { WIRE_FORMATS } from "./wire-formats";

const FINISHED = { text: "Done." };

/**
 * A model on loopback that answers a known prompt with that prompt's tool calls, one at a time, and then stops.
 * Its place in a script is read from the conversation itself, so retries, subagents and side requests cannot shift it.
 */
export async function startScriptedModel() {
  const scripts = [];
  const requests = [];

  async function answer({ tools, turns }) {
    // OpenCode escapes the quotes in a prompt.
    const scriptOf = ({ said }) =>
      scripts.findLast(({ prompt }) => said?.replaceAll("\\", "").includes(prompt));
    const start = turns.findLastIndex(scriptOf);
    if (start < 0 || tools.length === 0) return FINISHED;
    const { steps, results } = scriptOf(turns[start]);
    const seen = turns.slice(start).flatMap(({ result }) => result ?? []);
    Object.assign(results, seen);
    const step = steps[seen.length] ?? FINISHED;
    return typeof step === "function" ? step(seen) : step;
  }

  const server = createServer(async (request, response) => {
    const format = WIRE_FORMATS.find(({ route }) => route.test(request.url.split("?")[0]));
    if (!format || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    requests.push({ ...format.read(body), whole: JSON.stringify(body) });
    const events = format.write(await answer(requests.at(-1)), body);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /**
     * A step is a tool call, or a function from the results so far to one.
     * Returns a list that fills with what the model is told of each step.
     */
    script(prompt, steps) {
      scripts.push({ prompt, steps, results: [] });
      return scripts.at(-1).results;
    },
    stop: () => server.close().closeAllConnections(),
  };
}
