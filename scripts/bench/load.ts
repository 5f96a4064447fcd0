import { once } from "node:events";
import { Agent, request, type IncomingMessage } from "node:http";
import autocannon from "autocannon";

/** What one connection sends, in order, starting again at its end. */
export type Script = { method: "POST"; path: string; headers: Record<string, string>; body: string }[];

/** Keeps one connection busy for each script, and gives the number of answers. Any but a 200 is an error. */
export type LoadGenerator = (url: string, scripts: Script[], seconds: number) => Promise<number>;

/** Calls as a program would: with Node's own client, reading each answer. */
export const nodeClient: LoadGenerator = async (url, scripts, seconds) => {
  const { hostname: host, port } = new URL(url);
  const agent = new Agent({ keepAlive: true });
  const end = performance.now() + seconds * 1000;
  let answers = 0;

  async function send({ method, path, headers, body }: Script[number]): Promise<void> {
    const sent = request({ host, port, agent, method, path, headers }).end(body);
    const [response] = (await once(sent, "response")) as [IncomingMessage];
    const chunks: Buffer[] = [];
    await new Promise((ended) => response.on("data", (chunk: Buffer) => chunks.push(chunk)).on("end", ended));
    if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}`);
    JSON.parse(Buffer.concat(chunks).toString());
  }
  async function keepBusy(script: Script): Promise<void> {
    for (;;) {
      for (const each of script) {
        await send(each);
        if (performance.now() > end) return;
        answers++;
      }
    }
  }
  await Promise.all(scripts.map(keepBusy)).finally(() => agent.destroy());
  return answers;
};

/** Writes prepared bytes to its sockets and ignores the bodies, so it drives the echo about twice as fast. */
export const rawSockets: LoadGenerator = async (url, scripts, seconds) => {
  const unused = structuredClone(scripts);
  const result = await autocannon({
    url,
    connections: scripts.length,
    duration: seconds,
    setupClient: (client) => client.setRequests(unused.pop() ?? []),
  });
  const failures = result.errors + result.non2xx;
  if (failures > 0) throw new Error(`${failures} requests to ${url} failed`);
  return result.requests.average * seconds;
};
