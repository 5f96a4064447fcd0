import { mkdirSync, writeFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "@/tests/support/scratch";
import { connectionFile, settingsFolder } from "../../hooks/saved-connection";
import { findCaller } from "./find-caller";

const SAVED = { url: "https://remit.example", key: "saved" };

function homeWith(saved) {
  const { root, remove } = scratchFolder();
  onTestFinished(remove);
  mkdirSync(settingsFolder(root), { recursive: true });
  if (saved) writeFileSync(connectionFile("person", root), JSON.stringify(saved));
  return root;
}

it.each([
  [SAVED, {}, SAVED],
  [SAVED, { REMIT_URL: "https://REMIT.example:443/", REMIT_KEY: " " }, SAVED],
  [SAVED, { REMIT_KEY: "given\r" }, { url: SAVED.url, key: "given" }],
  [
    "broken",
    { REMIT_URL: "http://other.example", REMIT_KEY: "given" },
    { url: "http://other.example", key: "given" },
  ],
  [undefined, { REMIT_KEY: "given" }, { url: "http://127.0.0.1:7340", key: "given" }],
])("with %j saved and %j set, calls as %j", (saved, env, caller) => {
  expect(findCaller({ HOME: homeWith(saved), ...env })).toEqual(caller);
});

it.each([
  [SAVED, { REMIT_URL: "https://other.example" }, "signed in to https://remit.example, but REMIT_URL is"],
  [SAVED, { REMIT_URL: "http://remit.example" }, "but REMIT_URL is"],
  [SAVED, { REMIT_URL: "https://remit.example:8443" }, "but REMIT_URL is"],
  [SAVED, { REMIT_URL: "remit.example" }, "REMIT_URL must be an http or https URL"],
  [{ ...SAVED, key: "two words" }, {}, "person.json must be"],
  [undefined, {}, "not signed in. Run `remit login`"],
])("with %j saved and %j set, calls nobody", (saved, env, message) => {
  expect(() => findCaller({ HOME: homeWith(saved), ...env })).toThrow(message);
});
