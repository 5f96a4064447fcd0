import { expect, test } from "vitest";
import { STREAM_LIMITS } from "@/lib/engine/audit/stream-limits";
import { command } from "../support/actions";
import { eventually } from "../support/eventually";
import { exportOf } from "../support/exports";
import { problem, startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";
import { columnsIn, filesIn } from "../support/stored";
import { addEvents, expectWholeLog, followChain, startSiem } from "../support/streams";

const { streamBatchBytes, streamBatchEvents, streams } = STREAM_LIMITS;
const bytesOf = ({ body }) => Buffer.byteLength(body);

test("events arrive signed and as they are exported, with content only where it was asked for", async () => {
  const remit = await startInstallation();
  await remit.agent.act(await remit.agent.open("Fix the failing unit tests"), command("echo 日本語"));
  const { files } = await exportOf(remit);
  const full = await startSiem(remit, { fromSeq: 1, withContent: true, format: "jsonl" });
  const bare = await startSiem(remit, { fromSeq: 1 });
  await full.retry();
  for (const siem of [full, bare]) await siem.caughtUp();

  const exported = files["events.jsonl"].toString();
  expect(full.seen[0].body.slice(0, exported.length)).toBe(exported);
  expect(exported).toContain("日本語");
  expectWholeLog(remit, full);
  expectWholeLog(remit, bare);
  expect(new Set(bare.kept.flat().flatMap(({ payload }) => Object.keys(payload)))).toEqual(
    new Set(["facts"]),
  );
  expect(JSON.parse(bare.seen[0].body)).toMatchObject({
    type: "audit.events",
    data: { streamId: bare.id, firstSeq: 1, lastSeq: bare.kept[0].length },
  });
});

test("a stream starts now, or at a chosen time or event, and can go back", async () => {
  const remit = await startInstallation();
  remit.passSeconds(60);
  const from = remit.services().now().toISOString();
  const firstSince = remit.eventCount() + 1;
  await addEvents(remit, 3);
  const firstOf = async (siem) => (await siem.caughtUp(), siem.kept[0][0]);
  expect(await firstOf(await startSiem(remit, { from }))).toMatchObject({ seq: firstSince });
  const siem = await startSiem(remit);
  expect(await firstOf(siem)).toMatchObject({
    type: "stream.created",
    payload: { facts: { streamId: siem.id } },
  });

  siem.kept.length = 0;
  await siem.change({ fromSeq: 2 });
  await siem.caughtUp();
  expect(followChain(siem.kept, 2).at(-1)).toMatchObject({
    type: "stream.changed",
    payload: { facts: { fromSeq: 2 } },
  });
});

test("an outage is visible, is waited out for ever, and leaves no gap and no events of its own", async () => {
  const remit = await startInstallation();
  const auditor = await remit.addPerson("auditor");
  const siem = await startSiem(remit, { fromSeq: 1 }, () => 410);
  const waits = [];
  for (let failures = 1; failures <= 10; failures++) {
    const { nextAttemptAt, lastFailure } = await siem.until({ failures });
    waits.push((Date.parse(nextAttemptAt) - Date.parse(lastFailure.at)) / 1000);
    if (failures < 10) await siem.retry();
  }
  expect(waits).toEqual([5, 15, 45, 135, 300, 300, 300, 300, 300, 300]);
  const logged = remit.eventCount();
  remit.passSeconds(301);
  expect((await auditor.ok.get("/audit/streams")).items).toMatchObject([
    {
      state: "failing",
      lag: logged,
      overdue: true,
      lastFailure: { cause: expect.stringContaining("answered 4") },
    },
  ]);

  await siem.until({ failures: 11 });
  expect(remit.eventCount()).toBe(logged);
  // The receiver checks the time of the signature.
  remit.passSeconds(-301);
  siem.answer = () => 200;
  await remit.restart();
  await siem.retry();
  expect(await siem.caughtUp()).toMatchObject({
    overdue: false,
    failures: 0,
    lastFailure: expect.anything(),
  });
  expect(remit.eventCount()).toBe(logged + 1);
  expectWholeLog(remit, siem);
});

test("batches are bounded by count and by bytes, and an event over the bound goes alone", async () => {
  const remit = await startInstallation();
  await addEvents(remit, 600);
  await addEvents(remit, 6, 100_000);
  await addEvents(remit, 1, 600_000);
  const siem = await startSiem(remit, { fromSeq: 1, withContent: true });
  await siem.caughtUp();
  expectWholeLog(remit, siem);
  expect(Math.max(...siem.kept.map((batch) => batch.length))).toBe(streamBatchEvents);
  const oversized = siem.seen.filter((request) => bytesOf(request) > streamBatchBytes);
  expect(oversized.map(({ events }) => events.length)).toEqual([1]);
  expect(new Set(siem.seen.map(({ headers }) => headers["webhook-id"])).size).toBe(siem.seen.length);
});

test("a 413 makes batches smaller, and an event that cannot pass is named and not skipped", async () => {
  const remit = await startInstallation();
  await addEvents(remit, 60);
  await addEvents(remit, 1, 10_000);
  const large = remit.eventCount();
  const answer = (request) => (bytesOf(request) > 12_000 ? 413 : 200);
  const siem = await startSiem(remit, { fromSeq: 1, withContent: true }, answer);
  const { lastFailure } = await siem.until({ failures: 1, sentSeq: large - 1 });
  expect(lastFailure.cause).toMatch(new RegExp(`413 to event ${large} alone.*leave content out`));
  await siem.change({ withContent: false });
  await siem.caughtUp();
  expectWholeLog(remit, siem);
});

test("a paused stream keeps its place, and a new secret signs from the next attempt on", async () => {
  const remit = await startInstallation();
  const siem = await startSiem(remit, { fromSeq: 1 });
  const { sentSeq } = await siem.caughtUp();
  await siem.change({ paused: true });
  await addEvents(remit, 4);
  const { secret } = await remit.admin.ok.post(`${siem.path}/secret`);
  expect(await remit.admin.post(`${siem.path}/retry`)).toMatchObject(problem(409, "wrong_state"));
  expect(await siem.view()).toMatchObject({ state: "paused", sentSeq, lag: 6 });

  await siem.change({ paused: false });
  await siem.until({ sentSeq, lastFailure: { cause: "The receiver answered 401." } });
  siem.secret = secret;
  await siem.retry();
  await siem.caughtUp();
  expectWholeLog(remit, siem);

  await remit.admin.ok.post(`${siem.path}/delete`);
  await eventually(() => expect(remit.sql(`SELECT * FROM "Job" WHERE "kind" = 'stream.serve'`)).toEqual([]));
  const { items } = await remit.admin.ok.get("/audit/events?type=stream");
  expect(
    items
      .map(({ type }) => type.slice(7))
      .reverse()
      .join(" "),
  ).toBe("created resumed paused secret_replaced resumed hurried deleted");
  expect(items[0].sentence).toBe("admin deleted the stream of events to “SIEM”.");
});

test("a restart in mid-batch sends the batch again", async () => {
  const remit = await startInstallation();
  const siem = await startSiem(remit, { fromSeq: 1 }, () => "hang");
  await eventually(() => expect(siem.seen).toHaveLength(1));
  await remit.restart(() => (siem.answer = () => 200));
  expect(await siem.caughtUp()).not.toHaveProperty("lastFailure");
  expect(siem.seen[1].headers["webhook-id"]).toBe(siem.seen[0].headers["webhook-id"]);
  expectWholeLog(remit, siem);
});

test("a stream stops at a break in the chain, until someone chooses where to go on", async () => {
  const remit = await startInstallation({ tampered: true });
  await remit.sql(`DELETE FROM "Event" WHERE "seq" = 3`);
  const siem = await startSiem(remit, { fromSeq: 1 });
  await siem.until({ sentSeq: 2, lastFailure: { cause: expect.stringContaining("Event 3 is missing") } });
  await siem.change({ fromSeq: 4 });
  await siem.caughtUp();
  expect(siem.kept.flat().slice(0, 3)).toMatchObject([{ seq: 1 }, { seq: 2 }, { seq: 4 }]);
});

test("the URL, the credential and the secret reach only the receiver", async () => {
  const remit = await startInstallation();
  const { admin, dataDir } = remit;
  const { url, seen } = await startService((response) => response.writeHead(403).end("very_secret_token"));
  const { secret, ...created } = await admin.ok.post("/audit/streams", {
    name: "SIEM",
    carries: "events",
    url: `${url}/hidden-path`,
    authorization: " Splunk very_secret_token\n",
  });
  const route = `/audit/streams/${created.id}`;
  await eventually(async () =>
    expect((await admin.ok.get(route)).lastFailure.cause).toBe("The receiver answered 403."),
  );
  expect(seen[0]).toMatchObject({
    url: "/hidden-path",
    headers: { authorization: "Splunk very_secret_token" },
  });
  await admin.ok.patch(route, { authorizationHeader: "X-API-Key" });
  await eventually(() => expect(seen[1].headers["x-api-key"]).toBe("Splunk very_secret_token"));
  expect(seen[1].headers).not.toHaveProperty("authorization");

  const other = await startService((response) => response.end());
  expect((await admin.patch(route, { url: other.url })).body.detail).toContain("must be given again");
  await admin.ok.patch(route, { url: other.url, authorization: null });
  await eventually(() => expect(other.seen[0].headers).not.toHaveProperty("x-api-key"));

  const answers = [created, await admin.ok.get("/audit/streams"), await admin.ok.get("/audit/events")];
  const everything = JSON.stringify(answers) + Object.values({ ...filesIn(dataDir), ...columnsIn(dataDir) });
  expect(everything).toContain("SIEM");
  for (const hidden of [secret, "hidden-path", "very_secret_token"]) expect(everything).not.toContain(hidden);
});

test("bad settings are refused by name, and change nothing", async () => {
  const remit = await startInstallation();
  const { url } = await startService((response) => response.end());
  // Paused, so that a setting which wrongly passed would still send nothing.
  const create = (settings) =>
    remit.admin.post("/audit/streams", { name: "SIEM", carries: "events", url, paused: true, ...settings });
  const logged = remit.eventCount();
  for (const [settings, cause] of [
    [{ url: "siem" }, "url must be an http or https URL"],
    [{ url: null }, "url is required"],
    [{ url: "http://siem.invalid", authorization: "Bearer x" }, "url must use https"],
    [{ authorization: "a\r\nb: c" }, "one line of plain ASCII"],
    [{ authorization: "Authorization: Bearer x" }, "without its name"],
    [{ authorization: "x", authorizationHeader: "Webhook-Id" }, "Remit sets itself"],
    [{ authorizationHeader: "X-Key" }, "authorization is required"],
    [{ kind: "email", address: "a@example.com" }, "kind must be webhook"],
    [{ address: "a@example.com" }, "address does not apply"],
    [{ everyMinutes: 5 }, "everyMinutes does not apply"],
    [{ fromSeq: 0 }, "fromSeq must be the number of an event"],
    [{ fromSeq: logged + 2 }, `fromSeq must be at most ${logged + 1}`],
    [{ from: "2999-01-01" }, "must not lie in the future"],
    [{ from: "01/02/2026" }, "from must be a date"],
    [{ from: "2026-01-01", fromSeq: 1 }, "together with fromSeq"],
    [{ carries: "heads", withContent: true }, "withContent does not apply"],
    [{ carries: "heads", everyMinutes: 0 }, "everyMinutes must be a whole number"],
    [{ carries: "heads", kind: "folder", url: null }, "folder is required"],
    [{ carries: "heads", kind: "email", url: null, address: "a@example.com" }, "Set REMIT_SMTP_URL"],
  ])
    expect((await create(settings)).body.detail).toContain(cause);
  expect(remit.eventCount()).toBe(logged);

  for (let made = 0; made < streams; made++) expect((await create({})).status).toBe(201);
  expect(await create({})).toMatchObject(problem(409, "wrong_state"));
});
