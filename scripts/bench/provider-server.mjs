// Stands in for a provider that takes no time. With `?bytes=N` it streams that much, as fast as it is read.
import { createServer } from "node:http";

const about = { id: "chatcmpl-1", created: 1, model: "gpt-4o-mini" };
const usage = { prompt_tokens: 20, completion_tokens: 10, total_tokens: 30 };
const message = { role: "assistant", content: "The tests pass now." };
const choices = [{ index: 0, message, finish_reason: "stop" }];
const ANSWER = JSON.stringify({ ...about, object: "chat.completion", choices, usage });

const event = (members) =>
  `data: ${JSON.stringify({ ...about, object: "chat.completion.chunk", ...members })}\n\n`;
const EVENTS = Buffer.from(
  event({ choices: [{ index: 0, delta: { content: "word " } }], usage: null }).repeat(100),
);

function stream(response, bytes) {
  let left = bytes;
  const fill = () => {
    while (left > 0) {
      left -= EVENTS.length;
      if (!response.write(EVENTS)) return;
    }
    response.end(`${event({ choices: [], usage })}data: [DONE]\n\n`);
  };
  response.writeHead(200, { "content-type": "text/event-stream" }).on("drain", fill);
  fill();
}

const server = createServer((request, response) => {
  const bytes = Number(/bytes=(\d+)/.exec(request.url)?.[1] ?? 0);
  request.resume().on("end", () => {
    if (bytes > 0) stream(response, bytes);
    else response.setHeader("content-type", "application/json").end(ANSWER);
  });
});
server.keepAliveTimeout = 600_000;
server.listen(0, "127.0.0.1", () =>
  console.log(`The provider is at http://127.0.0.1:${server.address().port}`),
);
