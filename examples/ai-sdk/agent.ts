// An agent built on the AI SDK, with each of its tools guarded by Remit. docs/sdk.md says how to run it.
import { readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, tool } from "ai";
import { createRemit } from "remit-control/sdk";
import { z } from "zod";

const MAX_STEPS = 20;

const [folder, request] = process.argv.slice(2);
const { MODEL_URL, MODEL_NAME, MODEL_KEY } = process.env;
if (!folder || !request || !MODEL_URL || !MODEL_NAME) {
  console.error("Usage: REMIT_KEY=… MODEL_URL=… MODEL_NAME=… tsx agent.ts FOLDER REQUEST");
  process.exit(2);
}

const workspace = path.resolve(folder);
const provider = createOpenAICompatible({ name: "model", baseURL: MODEL_URL, apiKey: MODEL_KEY });
const remit = createRemit({
  onHold: ({ approvalUrl }) => console.log(`Waiting for a person: ${approvalUrl}`),
});
const intent = await remit.openIntent({ rawInput: request, workspace });
console.log(`${intent.record.ref}: ${intent.url}`);

// Resolved once, so that Remit judges the very path that the tool then uses.
const file = z
  .string()
  .describe("The file's path, from the workspace")
  .transform((name) => path.resolve(workspace, name));

// The AI SDK hands a tool's error to the model, which so reads why Remit refused a call.
const tools = {
  readFile: tool({
    description: "Read a text file",
    inputSchema: z.object({ file }),
    execute: intent.guard(({ file }: { file: string }) => readFile(file, "utf8"), {
      action: ({ file }) => ({ type: "file_read", parameters: { path: file } }),
    }),
  }),
  writeFile: tool({
    description: "Create or replace a text file",
    inputSchema: z.object({ file, content: z.string() }),
    execute: intent.guard(
      ({ file, content }: { file: string; content: string }) => writeFile(file, content),
      {
        action: ({ file, content }) => ({ type: "file_write", parameters: { path: file, content } }),
      },
    ),
  }),
  deleteFile: tool({
    description: "Delete a file",
    inputSchema: z.object({ file }),
    execute: intent.guard(({ file }: { file: string }) => rm(file), {
      action: ({ file }) => ({ type: "file_delete", parameters: { path: file } }),
    }),
  }),
};

const stop = new AbortController();
process.once("SIGINT", () => stop.abort(new Error("It was stopped with Ctrl-C.")));

try {
  const { text, finishReason } = await generateText({
    model: provider(MODEL_NAME),
    prompt: request,
    tools,
    // Read before each step, as the SDK keeps them current.
    prepareStep: () => ({ system: intent.rules?.text }),
    stopWhen: stepCountIs(MAX_STEPS),
    abortSignal: stop.signal,
  });
  if (finishReason !== "stop") throw new Error(`The model did not finish (${finishReason}).`);
  console.log(text);
  await intent.complete();
} catch (error) {
  const reason = error instanceof Error ? error.message : String(error);
  console.error(reason);
  process.exitCode = 1;
  await intent.fail(reason.slice(0, 1000));
}
