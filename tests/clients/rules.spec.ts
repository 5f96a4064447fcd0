import { expect } from "../../e2e/support/test";
import { test } from "./support/test";

const [FIRST, SECOND] = ["Prices are quoted in whole cents", "Invoices are never renumbered"];
const PROMPT = "Tidy up the notes.";

async function addRule({ remit, engineer }, id, description) {
  const { approvalId } = await engineer.ok.post("/world-model/changes", {
    change_type: "add_invariant",
    proposed_change: { invariant: { id, description } },
    evidence: ["docs/billing.md"],
  });
  await remit.admin.ok.post(`/approvals/${approvalId}/approve`);
}

/** A step that is taken only once the second rule is in force. */
const afterChange = (people, step) => async () => {
  await addRule(people, "INV-101", SECOND);
  return step;
};

const conversation = (model) =>
  model.requests.filter(({ tools, whole }) => tools.length > 0 && whole.includes(PROMPT));
const times = ({ whole }, text) => whole.split(text).length - 1;

test("rules reach the model with the prompt, and changed rules after the next call", async ({
  client,
  tools,
  model,
  remit,
  engineer,
}) => {
  await addRule({ remit, engineer }, "INV-100", FIRST);
  await client.run(PROMPT, [
    tools.shell("touch one.txt"),
    afterChange({ remit, engineer }, tools.shell("touch two.txt")),
    tools.shell("touch three.txt"),
  ]);

  const read = conversation(model).map((request) => [times(request, FIRST), times(request, SECOND)]);
  expect(read).toEqual([
    [1, 0],
    [1, 0],
    [2, 1],
    [2, 1],
  ]);
});

test("rules that change before a failing call reach the model", async ({
  client,
  tools,
  model,
  remit,
  engineer,
}) => {
  await client.run(PROMPT, [afterChange({ remit, engineer }, tools.shell("ls missing.txt"))]);

  expect(times(conversation(model).at(-1), SECOND)).toBe(1);
});

test("rules that change while a subagent works reach its parent", async ({
  client,
  tools,
  model,
  remit,
  engineer,
}) => {
  const task = "List the files.";
  model.script(task, [
    afterChange({ remit, engineer }, tools.shell("touch by-subagent.txt")),
    ...(tools.finishSubtask ?? []),
  ]);
  await client.run(PROMPT, [...tools.delegate(task), tools.shell("touch by-parent.txt")]);

  expect(times(conversation(model).at(-1), SECOND)).toBe(1);
});
