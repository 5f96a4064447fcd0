import { generateKeyPairSync } from "node:crypto";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ARCHIVE_LIMITS } from "@/lib/platform/archives/limits";
import { openArchive } from "@/lib/platform/archives/open-archive";
import { hashEnvelope } from "@/lib/platform/event-log/envelope";
import { verifyExport } from "@/lib/platform/evidence/verify-export";
import { toPem } from "@/lib/platform/public-keys";
import { command } from "../support/actions";
import { exportOf, saveFolder, saveZip, signedAgain, signingKeyOf } from "../support/exports";
import { verifyFolder } from "../support/independent-verifier.mjs";
import { startInstallation } from "../support/installation";
import { terminalOf } from "../support/terminal";

const SEED = 11;
const offline = terminalOf("http://127.0.0.1:9", { secret: "unused" });

async function exported() {
  const remit = await startInstallation();
  const intent = await remit.agent.open("Fix the failing unit tests — 修复测试");
  for (const text of ["ls src", "npm test", "git push --force", "cat README.md"])
    await remit.agent.act(intent, command(text));
  return { remit, ...(await exportOf(remit, {})) };
}

const withLines = (files, lines) => ({
  ...files,
  "events.jsonl": Buffer.from(lines.map((line) => `${line}\n`).join("")),
});
const linesOf = (files) => files["events.jsonl"].toString().split("\n").slice(0, -1);

/** The path to each string, number, boolean and null in a value. */
const leavesOf = (value, at = []) =>
  value && typeof value === "object"
    ? Object.entries(value).flatMap(([name, member]) => leavesOf(member, [...at, name]))
    : [at];

function alter(line, pick, how) {
  const event = JSON.parse(line);
  const leaves = leavesOf(event);
  const at = leaves[pick % leaves.length];
  const holder = at.slice(0, -1).reduce((value, name) => value[name], event);
  const name = at.at(-1);
  if (how === "change")
    holder[name] = typeof holder[name] === "number" ? holder[name] + 1 : `${holder[name]}x`;
  else if (Array.isArray(holder)) holder.splice(name, 1, ...(how === "add" ? [holder[name], "x"] : []));
  else if (how === "add") holder.added = true;
  else delete holder[name];
  return JSON.stringify(event);
}

/** Each gives the lines after the change, and the index of the first that is wrong. */
const EVENT_CHANGES = {
  change: (lines, at, pick) => [lines.with(at, alter(lines[at], pick, "change")), at],
  addMember: (lines, at, pick) => [lines.with(at, alter(lines[at], pick, "add")), at],
  dropMember: (lines, at, pick) => [lines.with(at, alter(lines[at], pick, "drop")), at],
  remove: (lines, at) => [lines.toSpliced(at, 1), at],
  repeat: (lines, at) => [lines.toSpliced(at, 0, lines[at]), at + 1],
  cutOff: (lines, at) => [lines.slice(0, at), at],
  cutInLine: (lines, at, pick) => [
    [...lines.slice(0, at), lines[at].slice(0, 1 + (pick % (lines[at].length - 1)))],
    at,
  ],
  swap(lines, at, pick) {
    const other = (at + 1 + (pick % (lines.length - 1))) % lines.length;
    return [lines.with(at, lines[other]).with(other, lines[at]), Math.min(at, other)];
  },
  shadowMember: (lines, at) => [lines.with(at, lines[at].replace("{", '{"type":"user.created",')), at],
};

test("any change to an event fails and names it, even when the server's key signs the changed file", async () => {
  const { remit, files, manifest } = await exported();
  const lines = linesOf(files);
  const key = signingKeyOf(remit);
  const change = fc.record({
    kind: fc.constantFrom(...Object.keys(EVENT_CHANGES)),
    at: fc.nat(lines.length - 1),
    pick: fc.nat(),
    resigned: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(change, async ({ kind, at, pick, resigned }) => {
      const [changed, firstBad] = EVENT_CHANGES[kind](lines, at, pick);
      const tampered = resigned ? signedAgain(withLines(files, changed), key) : withLines(files, changed);
      const folder = saveFolder(remit, tampered);
      expect(await verifyExport(folder)).toMatchObject({ ok: false, fault: { seq: firstBad + 1 } });
      if (!resigned) expect(() => verifyFolder(folder, manifest.publicKey)).toThrow();
      rmSync(folder, { recursive: true });
    }),
    { seed: SEED, numRuns: 300 },
  );
});

const FILE_CHANGES = {
  flip: (bytes, pick) =>
    Buffer.from(bytes).fill(
      bytes[pick % bytes.length] ^ (1 << (pick % 8)),
      pick % bytes.length,
      (pick % bytes.length) + 1,
    ),
  cutOff: (bytes, pick) => bytes.subarray(0, pick % bytes.length),
  append: (bytes, pick) => Buffer.concat([bytes, Buffer.of(pick % 256)]),
  remove: () => undefined,
};

test("any change to a file fails and names it", async () => {
  const { remit, files, manifest } = await exported();
  const change = fc.record({
    name: fc.constantFrom(...Object.keys(files)),
    kind: fc.constantFrom(...Object.keys(FILE_CHANGES)),
    pick: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(change, async ({ name, kind, pick }) => {
      fc.pre(files[name].length > 0 || kind === "append" || kind === "remove");
      const entries = Object.entries({ ...files, [name]: FILE_CHANGES[kind](files[name], pick) });
      const tampered = Object.fromEntries(entries.filter(([, bytes]) => bytes));
      const { ok, fault } = await verifyExport(saveZip(remit, tampered));
      expect(ok).toBe(false);
      expect(`${fault.file} ${fault.cause}`).toContain(name);
      const folder = saveFolder(remit, tampered);
      expect(() => verifyFolder(folder, manifest.publicKey)).toThrow();
      rmSync(folder, { recursive: true });
    }),
    { seed: SEED, numRuns: 200 },
  );
  const added = saveZip(remit, { ...files, "reports/extra.csv": Buffer.from("a") });
  expect((await verifyExport(added)).fault).toMatchObject({ file: "reports/extra.csv" });
});

test("a zip with a damaged byte, or cut off, passes only if every file in it is still the same", async () => {
  const { remit, file, files } = await exported();
  const zip = readFileSync(file);
  const damaged = remit.scratch.at("damaged.zip");
  await fc.assert(
    fc.asyncProperty(fc.constantFrom("flip", "cutOff"), fc.nat(), async (kind, pick) => {
      writeFileSync(damaged, FILE_CHANGES[kind](zip, pick));
      if (!(await verifyExport(damaged)).ok) return;
      expect(kind).toBe("flip");
      const archive = await openArchive(damaged, "manifest.json");
      for (const [name, { read }] of archive.files)
        expect((await buffer(read())).equals(files[name])).toBe(true);
      expect(archive.files.size).toBe(Object.keys(files).length);
      archive.close();
    }),
    { seed: SEED, numRuns: 200 },
  );
});

/** What someone with the database can do: change one event, and hash all that follow again. */
function rewritten({ files, events, manifest }, seq) {
  let prevHash = events[seq - 2].hash;
  const rehash = (event) => {
    const changed = { ...event, prevHash, ...(event.seq === seq && { actorId: "someone-else" }) };
    return { ...changed, hash: (prevHash = hashEnvelope(changed)) };
  };
  const lines = events.map((event) => JSON.stringify(event.seq < seq ? event : rehash(event)));
  return { files: withLines(files, lines), after: rehash(manifest.after) };
}

test("a rewritten log fails by the key, and with the key stolen, by an anchor", async () => {
  const original = await exported();
  const { remit, events, manifest } = original;
  const { files, after } = rewritten(original, 5);
  const keys = remit.scratch.at("key.pem");
  writeFileSync(keys, manifest.publicKey);
  const verify = (tampered, ...flags) => offline.run("audit", "verify", saveZip(remit, tampered), ...flags);
  expect((await verify(files)).message).toContain("rewritten at or before here");

  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const retiredKeys = [
    { publicKey: manifest.publicKey, retiredAt: manifest.exportedAt, endorsement: manifest.head.signature },
  ];
  const forged = signedAgain(files, privateKey, { after, publicKey: toPem(publicKey), retiredKeys });
  expect(await verify(forged)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("does not prove"),
  });
  expect((await verify(forged, "--public-key", keys)).message).toContain("not the one given");

  const stolen = signedAgain(files, signingKeyOf(remit), { after });
  expect(await verify(stolen, "--public-key", keys)).toMatchObject({ status: 0 });
  const anchors = remit.scratch.at("anchors.jsonl");
  const keep = (...links) =>
    writeFileSync(anchors, links.map((link) => `${JSON.stringify(link)}\r\n`).join(""));
  const { seq, time, hash } = events[8];
  keep(events[2], { type: "head", data: { seq, time, hash } });
  expect((await verify(stolen, "--anchors", anchors)).message).toContain(
    "Event 9: It is not the event that an anchor",
  );
  expect((await verify(original.files, "--anchors", anchors)).stdout).toContain("pin the log up to event 9");

  keep({ seq: events.length + 50, time: events[3].time, hash });
  expect((await verify(original.files, "--anchors", anchors)).message).toContain(
    "the log was cut or rewritten",
  );
  keep({ seq: events.length + 50, time: "2999-01-01T00:00:00.000Z", hash });
  expect((await verify(original.files, "--anchors", anchors)).message).toContain("prove nothing");
  keep(events[2], { seq: 3 });
  expect(await verify(original.files, "--anchors", anchors)).toMatchObject({
    status: 2,
    message: expect.stringContaining("Line 2"),
  });
});

test("the key cannot sign away a period's first or last events, or an event's content", async () => {
  const { remit, files, events } = await exported();
  const [key, lines] = [signingKeyOf(remit), linesOf(files)];
  const envelopeOf = ({ payload: _, ...envelope }) => envelope;
  const faultOf = async (kept, changes) =>
    (await verifyExport(saveZip(remit, signedAgain(withLines(files, kept), key, changes)))).fault;
  const last = events.length;
  expect(
    await faultOf(lines.slice(0, -1), {
      range: { firstSeq: 1, lastSeq: last - 1 },
      after: envelopeOf(events.at(-1)),
    }),
  ).toMatchObject({ seq: last, cause: expect.stringContaining("left out") });
  expect(
    await faultOf(lines.slice(1), { range: { firstSeq: 2, lastSeq: last }, before: envelopeOf(events[0]) }),
  ).toMatchObject({ seq: 1, cause: expect.stringContaining("left out") });
  const at = events.findIndex(({ type }) => type === "action.decided");
  const bare = JSON.stringify({ ...events[at], payload: { facts: events[at].payload.facts } });
  expect(await faultOf(lines.with(at, bare))).toMatchObject({
    seq: at + 1,
    cause: expect.stringContaining("no erasure"),
  });
});

test("an export that a desktop has packed again verifies, and one saved by an editor says so", async () => {
  const { remit, files } = await exported();
  const wrapped = Object.entries(files).map(([name, bytes]) => [`Q1 export/${name}`, bytes]);
  const litter = ["Q1 export/.DS_Store", "__MACOSX/Q1 export/._manifest.json"].map((name) => [
    name,
    Buffer.of(0),
  ]);
  expect(
    await offline.text("audit", "verify", saveZip(remit, Object.fromEntries([...wrapped, ...litter]))),
  ).toMatch(/is intact[^]*Ignored .*DS_Store/);

  const faultOf = async (name, convert) =>
    (
      await verifyExport(
        saveFolder(remit, { ...files, [name]: Buffer.from(convert(files[name].toString())) }),
      )
    ).fault;
  const toCrLf = (text) => text.replaceAll("\n", "\r\n");
  for (const convert of [toCrLf, (text) => `\ufeff${text}`])
    expect(await faultOf("events.jsonl", convert)).toMatchObject({
      cause: expect.stringContaining("saved again"),
    });
  expect((await faultOf("manifest.json", toCrLf)).cause).toContain("line ends");
});

test("an escaping, linked, doubled, oversized or foreign archive is refused by name", async () => {
  const { remit, file, files } = await exported();
  const faultOf = async (place) => (await verifyExport(place)).fault;
  for (const name of ["../outside.txt", "/absolute.txt", "a/../../b", "..\\windows.txt", "C:/drive.txt"]) {
    expect(await faultOf(saveZip(remit, { ...files, [name]: Buffer.of(1) })), name).toEqual({
      file: name.replaceAll("\\", "/"),
      cause: "Its path leads out of the archive.",
    });
  }
  expect(await faultOf(saveZip(remit, { ...files, "./events.jsonl": Buffer.of(1) }))).toMatchObject({
    file: "events.jsonl",
    cause: expect.stringContaining("twice"),
  });

  const folder = saveFolder(remit, files);
  symlinkSync("README.txt", path.join(folder, "link"));
  expect(await faultOf(folder)).toMatchObject({ file: "link" });

  const bomb = saveZip(remit, { ...files, "events.jsonl": Buffer.alloc(2_000_000) });
  for (const [limits, cause] of [
    [{ archiveExpansionFromMegabytes: 1, archiveExpansion: 100 }, "100 times its size"],
    [{ archiveGigabytes: 0.001 }, "more than 0.001 GB"],
  ]) {
    await expect(openArchive(bomb, "manifest.json", { ...ARCHIVE_LIMITS, ...limits })).rejects.toMatchObject({
      file: "events.jsonl",
      message: expect.stringContaining(cause),
    });
  }

  const zip = readFileSync(file);
  const twoNames = remit.scratch.at("two-names.zip");
  writeFileSync(
    twoNames,
    Buffer.from(zip).fill("E", zip.indexOf("events.jsonl"), zip.indexOf("events.jsonl") + 1),
  );
  expect(await faultOf(twoNames)).toMatchObject({
    file: "events.jsonl",
    cause: expect.stringContaining("two names"),
  });

  expect((await faultOf(path.join(folder, "manifest.json"))).cause).toContain("not a zip");
  expect(await faultOf(saveZip(remit, { "notes.txt": Buffer.of(1) }))).toEqual({
    file: "manifest.json",
    cause: "It is missing.",
  });
  expect(await offline.run("audit", "verify", remit.scratch.at("none.zip"))).toMatchObject({
    status: 2,
    message: expect.stringContaining("no such file"),
  });
});
