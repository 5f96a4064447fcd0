import { expect, test } from "vitest";
import { z } from "zod";
import { ROUTES } from "@/lib/interfaces/api/routes";
import { command } from "../support/actions";
import { startInstallation } from "../support/installation";

test("the OpenAPI document has every route, and its schemas fit real requests and answers", async () => {
  const { as, agent, workspace } = await startInstallation();
  const { openapi, paths } = await as(undefined).ok.get("/openapi.json");
  expect(openapi).toBe("3.1.0");
  for (const { method, path, useCase } of ROUTES) {
    expect(paths[path.replace(/:(\w+)/g, "{$1}")][method.toLowerCase()].operationId).toBe(useCase);
  }

  const fits = ({ content }, value) =>
    z.fromJSONSchema(content["application/json"].schema).safeParse(value).success;
  const { post: create } = paths["/intents"];
  const intent = await agent.open("Fix the login bug and push the branch");
  expect(fits(create.requestBody, { rawInput: "Fix it", workspace })).toBe(true);
  expect(fits(create.requestBody, { workspace })).toBe(false);
  expect(fits(create.responses[201], intent)).toBe(true);

  const { post: propose } = paths["/intents/{id}/actions"];
  expect(fits(propose.requestBody, command("ls", { execute: true }))).toBe(true);
  expect(fits(propose.requestBody, { type: "command_execution", parameters: {} })).toBe(false);
  expect(fits(propose.responses[200], await agent.act(intent, command("git push")))).toBe(true);
});
