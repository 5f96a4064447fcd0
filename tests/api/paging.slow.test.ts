import { expect, test } from "vitest";
import { startInstallation } from "../support/installation";

test("a thousand open intents page without gaps or repeats, up to the largest page", async () => {
  const { agent, admin } = await startInstallation();
  const ids = [];
  for (let round = 0; round < 21; round++) {
    const opened = await Promise.all(Array.from({ length: 50 }, () => agent.open("Push the branch")));
    ids.push(...opened.map(({ id }) => id));
  }
  const first = await admin.ok.get("/intents?limit=1000");
  const rest = await admin.ok.get(`/intents?limit=1000&cursor=${first.nextCursor}`);
  expect([...first.items, ...rest.items].map(({ id }) => id)).toEqual(ids.sort().reverse());
  expect(rest.nextCursor).toBeNull();
  expect((await admin.ok.get("/approvals?status=pending&limit=1000")).items).toHaveLength(1000);
  expect(await admin.ok.get("/inbox?limit=1000")).toMatchObject({ total: 1050, items: { length: 1000 } });
});
