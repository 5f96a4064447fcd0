import fc from "fast-check";
import { expect, test } from "vitest";
import { CLIENT_NAMES, CLIENTS } from "../clients";
import { planTime } from "./invocation";
import { notificationCommand } from "./notify-desktop";

test("a hold ends before the hook's deadline, and that before the client's timeout", () => {
  const seconds = fc.option(fc.integer({ min: 1, max: 100_000 }), { nil: undefined });
  fc.assert(
    fc.property(fc.constantFrom(...CLIENT_NAMES), seconds, seconds, (client, timeoutSeconds, wanted) => {
      const { holdSeconds, deadlineSeconds } = planTime({ client, timeoutSeconds }, wanted?.toString());
      expect(holdSeconds).toBeLessThan(deadlineSeconds);
      if (timeoutSeconds === undefined && wanted !== undefined) expect(holdSeconds).toBe(wanted);
      else expect(deadlineSeconds).toBeLessThan(timeoutSeconds ?? CLIENTS[client].defaultTimeoutSeconds);
    }),
    { seed: 4 },
  );
});

test("an agent's text formats nothing in a desktop notification, and is in no script", () => {
  const text = '<a href="https://example.org">\\074b\\076 & "$(id)"\n\u202E';
  const notice = { title: "Title", text, url: "http://127.0.0.1:1/approvals/1" };
  expect(notificationCommand("linux", notice).args.at(-1)).toBe(
    '&lt;a href="https[:]//example.org"&gt;\\\\074b\\\\076 &amp; "$(id)" \nhttp://127.0.0.1:1/approvals/1',
  );
  expect(notificationCommand("darwin", notice).args.slice(0, -1).join()).not.toContain("$(id)");
  const { args, env } = notificationCommand("win32", notice);
  expect([args.join().includes("$(id)"), env.NOTICE_BODY.includes("$(id)")]).toEqual([false, true]);
});
