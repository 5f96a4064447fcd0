import { expect, it, vi } from "vitest";
import { createRemit } from "@/lib/interfaces/sdk";
import { command } from "../support/actions";
import { startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";
import { addRule, enact } from "../support/world-model";

const LIST = command("ls");

it("reads the model, and proposes a change that only a person can approve", async () => {
  const { url, agent, admin } = await startInstallation();
  const remit = createRemit({ url, key: agent.secret });
  const request = {
    change_type: "add_invariant",
    proposed_change: { invariant: { description: "Prices are in cents" } },
    evidence: ["docs/billing.md"],
  };
  await expect(remit.proposeChange({ ...request, evidence: [] })).rejects.toMatchObject({
    code: "insufficient_evidence",
  });
  const { ref, approvalId } = await remit.proposeChange(request);
  await expect(remit.getInvariant("INV-100")).rejects.toMatchObject({ code: "not_found" });
  expect(await agent.post(`/approvals/${approvalId}/approve`)).toMatchObject({ status: 403 });
  await admin.ok.post(`/approvals/${approvalId}/approve`);

  const text = expect.stringContaining("Prices are in cents");
  expect(await remit.getChange(ref)).toMatchObject({ status: "applied", newVersion: "1.1" });
  expect(await remit.getWorldModel()).toMatchObject({ version: "1.1", yaml: text });
  expect(await remit.getInvariant("INV-100")).toMatchObject({ upkeep: "attested", description: text });
  expect(await remit.getRules()).toMatchObject({ version: "1.1", text, standingGrants: [] });
});

it("keeps each intent's rules current, and reads them again after a failure", async () => {
  const installation = await startInstallation();
  const { agent, workspace } = installation;
  let isBroken = false;
  const relay = await startService(async (response, { method, url, body }) => {
    if (isBroken && url.includes("/rules")) return response.writeHead(500).end();
    const answer = await agent.send(method, url.replace("/api/v1", ""), body || undefined);
    response.writeHead(answer.status).end(JSON.stringify(answer.body));
  });
  const onRules = vi.fn();
  const remit = createRemit({ url: relay.url, key: agent.secret, onRules });
  const open = () => remit.openIntent({ rawInput: "Fix the tests", workspace });
  const early = await open();
  await early.propose(LIST);
  expect([early.rules, relay.seen.length]).toEqual([undefined, 2]);

  await addRule(installation, "INV-100", "Prices are in cents");
  const late = await open();
  expect(late.rules).toEqual({ version: "1.1", text: expect.stringContaining("Prices are in cents") });
  isBroken = true;
  expect(await early.propose(LIST)).toMatchObject({ decision: "allow", rulesChanged: true });
  expect(early.rules).toBeUndefined();
  isBroken = false;
  await early.propose(LIST);
  expect(early.rules).toEqual(late.rules);
  expect(onRules.mock.calls).toEqual([[{ ...late.rules, intentId: early.id }]]);
  expect(await early.propose(LIST)).not.toHaveProperty("rulesChanged");

  const resumed = await remit.getIntent(late.id);
  await resumed.propose(LIST);
  expect(resumed.rules).toEqual(late.rules);

  onRules.mockClear();
  await addRule(installation, "INV-101", "For others", { applies_to: { agents: ["other"] } });
  await late.propose(LIST);
  expect(onRules).not.toHaveBeenCalled();
  await enact(installation, "delete_invariant", { invariant_id: "INV-100" });
  for (const intent of [early, late]) {
    await intent.propose(LIST);
    expect(intent.rules.text).toContain("Any earlier ones no longer apply");
  }
});
