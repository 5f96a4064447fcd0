import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { databasesOf } from "@/lib/features/workspaces/databases";
import { problem, startInstallation } from "../support/installation";
import { startPostgres } from "../support/postgres";

test("a folder is registered once, by its real path, and only by an admin", async () => {
  const { admin, agent, addPerson, workspace, scratch } = await startInstallation();
  symlinkSync(workspace, scratch.at("link"));
  writeFileSync(scratch.at("file"), "");
  const { id, path } = await admin.ok.post("/workspaces", { path: scratch.at("link") });
  expect(path).toBe(workspace);
  expect(await admin.post("/workspaces", { path })).toMatchObject(problem(409, "already_exists"));
  for (const wrong of [scratch.at("missing"), scratch.at("file"), "relative"])
    expect(await admin.post("/workspaces", { path: wrong })).toMatchObject(problem(400, "invalid_input"));

  const operator = await addPerson("operator");
  expect((await operator.ok.get("/workspaces")).items).toMatchObject([{ id }]);
  for (const caller of [operator, agent])
    expect(await caller.patch(`/workspaces/${id}`, { checks: [] })).toMatchObject(problem(403, "forbidden"));
  await admin.ok.post(`/workspaces/${id}/delete`);
  expect(await admin.get(`/workspaces/${id}`)).toMatchObject(problem(404, "not_found"));
});

test("a database is tried first, covers the folders below, and its password shows nowhere", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const { admin, workspace, services, sql } = await startInstallation();
  mkdirSync(`${workspace}/api`);
  const { url, name } = await postgres.createDatabase();
  const { id } = await admin.ok.post("/workspaces", { path: workspace });
  const add = (body) => admin.post(`/workspaces/${id}/databases`, { name: "orders", ...body });

  const refused = await add({ url: postgres.urlOf("absent") });
  expect(refused).toMatchObject(problem(400, "invalid_input"));
  expect(refused.body.detail).toContain('database "absent" does not exist');
  const added = await add({ url });
  const [database] = added.body.databases;
  expect(database).toMatchObject({ name: "orders", address: expect.stringContaining(`:5432/${name}`) });
  expect(await add({ url })).toMatchObject(problem(409, "already_exists"));
  const stored = [sql(`SELECT * FROM "Database"`), sql(`SELECT * FROM "Event"`)];
  expect(JSON.stringify([refused.body, added.body, stored])).not.toContain("sesame");

  expect(await databasesOf(services(), `${workspace}/api`)).toEqual([
    { id: database.id, name: "orders", url },
  ]);
  expect(await databasesOf(services(), `${workspace}ping`)).toEqual([]);
  await admin.ok.post(`/workspaces/${id}/databases/${database.id}/delete`);
  expect(await databasesOf(services(), workspace)).toEqual([]);
});
