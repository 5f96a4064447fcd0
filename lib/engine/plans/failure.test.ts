import { expect, test } from "vitest";
import { classifyDenial, classifyFailure } from "./failure";

const call = (method) => ({ type: "api_call", parameters: { method, url: "https://example.com" } });
const command = { type: "command_execution", parameters: { command: "./run" } };
const script = { kind: "unknown", cause: "opaque", detail: "run a script" };
const push = { kind: "capability", name: "git.push" };
const reading = { kind: "file", access: "read", path: "/a" };

test.each([
  ["recoverable", call("POST"), { unreached: true }, {}],
  ["recoverable", call("POST"), { httpStatus: 429 }, {}],
  ["recoverable", call("put"), { httpStatus: 502 }, {}],
  ["fatal", call("GET"), { httpStatus: 404 }, {}],
  ["fatal", call("POST"), { httpStatus: 500 }, {}],
  ["ambiguous", call("POST"), { httpStatus: 504 }, {}],
  ["ambiguous", call("PATCH"), {}, {}],
  ["fatal", command, { exitCode: 1 }, {}],
  ["recoverable", command, { exitCode: 75 }, {}],
  ["recoverable", command, { exitCode: 1 }, { mayRetry: true }],
  ["fatal", command, {}, {}],
  ["ambiguous", command, {}, { effects: [push] }],
  ["ambiguous", command, {}, { sandboxed: false }],
  ["ambiguous", command, { cutOff: true }, { mayRetry: true }],
  ["recoverable", command, { cutOff: true }, { effects: [reading] }],
])("%s: %j that ended %j, with %j", (expected, action, ending, more) => {
  const usual = { effects: [script], sandboxed: true, mayRetry: false };
  expect(classifyFailure({ action, ending, ...usual, ...more })).toBe(expected);
});

test("a denial passes only if all its causes do, and a halt is a person's to lift", () => {
  const denials = [["lease.held"], ["lease.held", "INV-100"], ["intent.halted", "INV-100"], []];
  expect(denials.map(classifyDenial)).toEqual(["recoverable", "fatal", "ambiguous", "fatal"]);
});
