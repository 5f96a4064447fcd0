import { expect, it } from "vitest";
import { addRemoteAgent, converse } from "../support/conversation";
import { withMembers } from "../support/hook-payloads";
import { startInstallation } from "../support/installation";
import { addRule } from "../support/world-model";

const SHOWN = { contextSeconds: 60 };
const telling = (words) => ({ rules: { version: expect.any(String), text: expect.stringContaining(words) } });

it("gives a conversation its rules once, and only in an answer that its own model will read", async () => {
  const remit = await startInstallation();
  const agent = await addRemoteAgent(remit);
  const { prompt, send, call, payloads } = converse(agent);
  async function result(more, members = {}) {
    const event = withMembers(call("Bash", { command: "ls" }), members);
    await send(event);
    return send(payloads.result(event, { stdout: crypto.randomUUID() }), more);
  }
  expect([await prompt("Fix the tests", SHOWN), await result(SHOWN)]).toEqual([{}, {}]);

  await addRule(remit, "INV-100", "Prices are in cents");
  expect(await result({})).toEqual({});
  expect(await result({ contextSeconds: 0.5 })).toEqual({});
  expect(await result(SHOWN, { agent_id: "subagent" })).toEqual({});
  expect(await result(SHOWN)).toEqual(telling("Prices are in cents"));
  expect([await result(SHOWN), await prompt("Go on", SHOWN)]).toEqual([{}, {}]);

  const gemini = converse(agent, "gemini-cli");
  expect(await gemini.prompt("Fix the tests", SHOWN)).toEqual(telling("Prices are in cents"));
  const delegation = gemini.call("invoke_agent", { prompt: "List the files" });
  await gemini.send(delegation);
  expect(await gemini.send(gemini.payloads.result(delegation, {}), SHOWN)).toEqual(telling("INV-100"));
});
