import { expect, it } from "vitest";
import { startService } from "@/tests/support/loopback-service";
import { apiCaller } from "./api-caller";

it("fills every parameter of a path, and leaves undefined values out of a query", async () => {
  const { url, seen } = await startService((response) => response.end("{}"));
  const api = apiCaller(url, "key");
  await api("liftConstraint", { id: "a/b", constraintId: ":id?", reason: "Done" });
  await api("listIntents", { status: undefined, limit: 5, sessionId: "x&y" });
  expect(seen).toMatchObject([
    { url: "/api/v1/intents/a%2Fb/constraints/%3Aid%3F/lift", body: '{"reason":"Done"}' },
    { url: "/api/v1/intents?limit=5&sessionId=x%26y", headers: { authorization: "Bearer key" } },
  ]);
});

it.each([
  [400, '{"code": "too_deep", "detail": "Too deep."}', { code: "too_deep", status: 400, exitCode: 2 }],
  [409, '{"code": "wrong_state", "detail": "No."}', { code: "wrong_state", status: 409, exitCode: 1 }],
  [502, "Bad gateway", { code: "bad_answer", status: 502, exitCode: 1 }],
  [200, "<html>", { code: "bad_answer", exitCode: 1 }],
])("turns %i %s into an error with its code", async (status, body, error) => {
  const { url } = await startService((response) => response.writeHead(status).end(body));
  await expect(apiCaller(url, "key")("getAccount", {})).rejects.toMatchObject(error);
});
