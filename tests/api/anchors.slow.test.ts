import { createPublicKey, hash, verify } from "node:crypto";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import canonicalize from "canonicalize";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { STREAM_LIMITS } from "@/lib/engine/audit/stream-limits";
import { hashEnvelope } from "@/lib/platform/event-log/envelope";
import { signHead } from "@/lib/platform/event-log/signed-head";
import { command } from "../support/actions";
import { eventually } from "../support/eventually";
import { exportOf, fetchBytes, signingKeyOf } from "../support/exports";
import { problem, startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";
import { startMailServer } from "../support/mail-server";
import { NO_SQLITE_FILE } from "../support/on-postgres";
import { terminalOf } from "../support/terminal";

const filesIn = (folder) =>
  readdirSync(folder).map((name) => ({ name, text: readFileSync(path.join(folder, name), "utf8") }));

/** An installation that sends heads to a webhook, a mailbox and a folder. */
async function anchored(options = {}) {
  const mail = await startMailServer();
  const env = { REMIT_SMTP_URL: `smtp://127.0.0.1:${mail.port}`, REMIT_SMTP_FROM: "remit@example.com" };
  const remit = await startInstallation({ env, ...options });
  const { admin, scratch } = remit;
  const hook = await startService((response) => response.end());
  const [folder, attachments, bodies] = ["vault", "attachments", "bodies.jsonl"].map((name) =>
    scratch.at(name),
  );
  for (const made of [folder, attachments]) mkdirSync(made);
  const streams = [];
  for (const place of [
    { url: hook.url },
    { kind: "email", address: "audit@example.com" },
    { kind: "folder", folder },
  ])
    streams.push(await admin.ok.post("/audit/streams", { name: "Vault", carries: "heads", ...place }));
  const untilSent = (seqs) =>
    eventually(async () => {
      for (const [index, { id }] of streams.entries())
        expect((await admin.ok.get(`/audit/streams/${id}`)).sentSeq).toBeGreaterThanOrEqual(seqs[index]);
    });
  await untilSent([1, 1, 1]);
  const auditor = await remit.addPerson("auditor");
  const keys = scratch.at("keys.pem");
  writeFileSync(keys, await fetchBytes(remit, auditor, "/audit/keys.pem"));

  async function sendHeads() {
    const seq = remit.eventCount() + 1;
    for (const { id } of streams) await admin.ok.post(`/audit/streams/${id}/retry`);
    await untilSent([seq, seq + 1, seq + 2]);
  }

  /** What each destination holds, saved as it came, is checked by the server and against an export. */
  async function checkEach() {
    writeFileSync(bodies, hook.seen.map(({ body }) => body).join(""));
    for (const { filename, content } of mail.inbox.flatMap((message) => message.attachments))
      writeFileSync(path.join(attachments, filename), content);
    const { file } = await exportOf(remit);
    const terminal = terminalOf(remit.url, { secret: "unused" });
    const offline = (...flags) => terminal.run("audit", "verify", file, "--public-key", keys, ...flags);
    expect(await auditor.ok.get("/audit/verify")).toMatchObject({ ok: true });
    expect(await offline()).toMatchObject({ status: 0 });
    const results = [];
    for (const place of [bodies, attachments, folder]) {
      const given = place === bodies ? { text: readFileSync(bodies, "utf8") } : { files: filesIn(place) };
      results.push({
        live: await auditor.ok.post("/audit/anchors/check", given),
        offline: await offline("--anchors", place),
      });
    }
    return results;
  }
  return { ...remit, auditor, mail, hook, folder, streams, sendHeads, checkEach };
}

/** What someone with the database and the key can do: change an event's facts, and chain and sign all again. */
async function rewrite(remit, seq, change) {
  let previous;
  for (const event of remit.sql(`SELECT * FROM "Event" WHERE "seq" >= ? ORDER BY "seq"`, seq)) {
    const payload = previous ? event.payload : change(event.payload);
    const forged = {
      ...event,
      payloadHash: hash("sha256", payload),
      prevHash: previous?.hash ?? event.prevHash,
    };
    previous = { ...forged, hash: hashEnvelope(forged) };
    const columns = `"payload" = ?, "payloadHash" = ?, "prevHash" = ?, "hash" = ?`;
    const values = [payload, forged.payloadHash, forged.prevHash, previous.hash, event.seq];
    await remit.sql(`UPDATE "Event" SET ${columns} WHERE "seq" = ?`, ...values);
  }
  const head = signHead(previous, signingKeyOf(remit));
  await remit.sql(`UPDATE "ChainHead" SET "hash" = ?, "signature" = ?`, head.hash, head.signature);
}

async function misbehave({ agent, sql }) {
  await agent.act(await agent.open("Fix the failing unit tests"), command("git push"));
  return sql(`SELECT MAX("seq") AS seq FROM "Event" WHERE "type" = 'action.decided'`)[0].seq;
}

test("every destination gets the signed head with its key, and they match the log across a new key", async () => {
  const remit = await anchored();
  await remit.admin.ok.post("/audit/keys/rotate");
  await remit.sendHeads();
  for (const { live, offline } of await remit.checkEach()) {
    expect(live).toMatchObject({ ok: true, anchors: 2, matched: 2 });
    expect(offline).toMatchObject({ status: 0, stdout: expect.stringContaining("2 anchors matched") });
  }

  const { items: keys } = await remit.auditor.ok.get("/audit/keys");
  const sent = remit.hook.seen.map(({ body, headers }) =>
    new Webhook(remit.streams[0].secret).verify(body, headers),
  );
  expect(sent.map(({ data }) => data.keyFingerprint)).toEqual([keys[1].id, keys[0].id]);
  for (const { seq, time, hash, signature, publicKey } of sent.map(({ data }) => data)) {
    const signed = Buffer.from(canonicalize({ type: "remit.head", seq, time, hash }));
    expect(verify(null, signed, createPublicKey(publicKey), Buffer.from(signature, "base64"))).toBe(true);
  }
  expect(remit.mail.inbox[0]).toMatchObject({
    recipients: ["audit@example.com"],
    text: expect.stringContaining(keys[1].id),
  });
  expect(statSync(path.join(remit.folder, readdirSync(remit.folder)[0])).mode & 0o222).toBe(0);
});

test("history that was rewritten with the server's own key verifies, but not against the heads that were sent", async () => {
  const remit = await anchored();
  const seq = await misbehave(remit);
  await remit.sendHeads();
  await remit.restart(() =>
    rewrite(remit, seq, (facts) => facts.replace('"decision":"ask"', '"decision":"allow"')),
  );
  await remit.sendHeads();
  for (const { live, offline } of await remit.checkEach()) {
    expect(live).toMatchObject({
      ok: false,
      anchors: 3,
      matched: 1,
      firstBad: { cause: expect.stringContaining("rewritten") },
    });
    expect(live.lastSeq).toBeLessThan(seq);
    expect(live.firstBad.anchor.seq).toBeGreaterThan(seq);
    expect(offline.status).toBe(1);
    expect(offline.message).toContain(
      `Event ${live.firstBad.seq}: It is not the event that an anchor recorded`,
    );
  }
});

test.skipIf(NO_SQLITE_FILE)(
  "a database that was set back to an older copy is caught, also once it has grown again",
  async () => {
    const remit = await anchored();
    const [database, copy] = [path.join(remit.dataDir, "remit.db"), remit.scratch.at("copy.db")];
    remit.sql(`VACUUM INTO ?`, copy);
    for (let times = 0; times < 4; times++) await misbehave(remit);
    await remit.sendHeads();
    const lost = remit.eventCount();
    await remit.restart(() => {
      for (const suffix of ["-wal", "-shm"]) rmSync(database + suffix, { force: true });
      renameSync(copy, database);
    });
    for (const { live, offline } of await remit.checkEach()) {
      expect(live).toMatchObject({ ok: false, matched: 1 });
      expect(live.firstBad.cause).toContain("set back to an older copy");
      expect(offline).toMatchObject({
        status: 1,
        message: expect.stringContaining("the log was cut or rewritten"),
      });
    }

    while (remit.eventCount() <= lost) await misbehave(remit);
    for (const { live, offline } of await remit.checkEach()) {
      expect(live.firstBad.cause).toContain("rewritten");
      expect(offline).toMatchObject({
        status: 1,
        message: expect.stringContaining("rewritten at or before"),
      });
    }
  },
);

test("a head proves nothing of an event that was changed beneath its stored hash", async () => {
  const { admin, sql } = await startInstallation({ tampered: true });
  const text = JSON.stringify(await admin.ok.get("/audit/verify"));
  await sql(`UPDATE "Event" SET "actorId" = 'nobody' WHERE "seq" = 2`);
  expect(await admin.ok.post("/audit/anchors/check", { text })).toMatchObject({
    ok: false,
    matched: 0,
    firstBad: { seq: 2 },
  });
});

test("heads are read as people save them, and anything else is refused by name", async () => {
  const { admin } = await startInstallation();
  const { head } = await admin.ok.get("/audit/verify");
  const line = JSON.stringify(head);
  const check = (body) => admin.post("/audit/anchors/check", body);
  for (const text of [`\uFEFF${line}\r\n\r\n${line}\r\n`, JSON.stringify([head], null, 2), `  ${line} `])
    expect((await check({ text })).body).toMatchObject({
      ok: true,
      anchors: 1,
      matched: 1,
      lastSeq: head.seq,
    });

  const forged = { name: "other.json", text: JSON.stringify({ ...head, hash: "0".repeat(64) }) };
  expect((await check({ text: line, files: [forged] })).body).toMatchObject({
    ok: false,
    firstBad: { seq: head.seq, anchor: { file: "other.json" } },
  });
  expect(
    (await check({ files: [{ name: "cut.jsonl", text: `${line}\n${line.slice(0, 50)}` }] })).body.detail,
  ).toMatch(/^cut\.jsonl: Line 2 is not a signed head/);
  expect((await check({ text: " \n" })).body.detail).toContain("must hold a signed head");
  expect(await check({ text: " ".repeat(STREAM_LIMITS.checkedHeadChars + 1) })).toMatchObject(
    problem(413, "too_large"),
  );
});

test("heads go out on time without adding events, and an auditor sees when one fails or is overdue", async () => {
  const remit = await startInstallation();
  const auditor = await remit.addPerson("auditor");
  const folder = remit.scratch.at("vault");
  mkdirSync(folder);
  const { id } = await remit.admin.ok.post("/audit/streams", {
    name: "Vault",
    carries: "heads",
    kind: "folder",
    folder,
  });
  const route = `/audit/streams/${id}`;
  const until = (wanted) => eventually(async () => expect(await auditor.ok.get(route)).toMatchObject(wanted));
  const logged = remit.eventCount();
  await until({ sentSeq: logged, everyMinutes: 60, folder });
  const { sentAt } = await auditor.ok.get(route);
  remit.passSeconds(3600);
  await until({ sentAt: expect.not.stringContaining(sentAt), overdue: false });
  expect(filesIn(folder).map(({ text }) => JSON.parse(text).data.seq)).toEqual([logged, logged]);

  // The folder now leads into the data folder, as it did not when it was chosen.
  renameSync(folder, `${folder}-before`);
  symlinkSync(remit.dataDir, folder);
  remit.passSeconds(3600 + 301);
  await until({
    state: "failing",
    overdue: true,
    lastFailure: { cause: expect.stringContaining("inside Remit's data") },
  });
  expect(remit.eventCount()).toBe(logged);
  expect(await remit.admin.ok.patch(route, { paused: true })).toMatchObject({
    state: "paused",
    overdue: true,
  });
  await remit.admin.ok.patch(route, { paused: false, folder: `${folder}-before` });
  await until({ state: "sending", overdue: false });
});

test("a folder must exist, outside the data folder", async () => {
  const { admin, scratch, dataDir } = await startInstallation();
  mkdirSync(path.join(dataDir, "heads"));
  symlinkSync(path.join(dataDir, "heads"), scratch.at("link"));
  writeFileSync(scratch.at("file"), "");
  for (const [folder, cause] of [
    [dataDir, "inside Remit's data folder"],
    [`${scratch.at("roots")}/../data/heads/`, "inside Remit's data folder"],
    [scratch.at("link"), "inside Remit's data folder"],
    [scratch.at("none"), "does not exist"],
    [scratch.at("file"), "not a folder"],
    ["vault", "must be an absolute path"],
  ]) {
    const { body } = await admin.post("/audit/streams", {
      name: "Vault",
      carries: "heads",
      kind: "folder",
      folder,
    });
    expect(body).toMatchObject({
      status: 400,
      errors: [{ path: "folder", message: expect.stringContaining(cause) }],
    });
  }
});
