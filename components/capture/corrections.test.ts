import { expect, it } from "vitest";
import { applyClaim } from "@/lib/engine/capture/apply-claim";
import { captureRequest } from "@/lib/engine/capture/capture-request";
import { describePermission } from "@/lib/engine/capture/describe";
import { correctionsBetween, toClaim } from "./corrections";

const place = { workspace: "/srv/shop" };
const read = (rawInput) => captureRequest({ rawInput, source: "text", place });
const corrected = (reading, corrections) =>
  applyClaim(reading, toClaim(reading, corrections) ?? {}, { from: "person", place });

it("claims nothing until something is corrected", () => {
  const reading = read("Deploy to production. Don't touch migrations.");
  expect(toClaim(reading, {})).toBeUndefined();
  expect(toClaim(reading, correctionsBetween(reading, reading))).toBeUndefined();
});

it("keeps a constraint that was typed into the request after another was added", () => {
  const { constraints } = corrected(read("Fix the tests. Don't touch migrations."), {
    addedConstraints: "Don't push",
  });
  expect(constraints.map(({ rule }) => rule.type)).toEqual(["protect_paths", "forbid_capabilities"]);
});

it("recovers a draft's corrections", () => {
  const reading = read("Fix the tests and deploy to production.");
  const dropped = reading.permissions.map(describePermission);
  const saved = corrected(reading, {
    what: "Fix tests",
    minutes: "5",
    dropped,
    addedConstraints: "Don't push",
    riskLevel: "medium",
  });
  expect(saved).toMatchObject({
    what: "Fix tests",
    estimatedDuration: 300,
    permissions: [],
    riskLevel: "medium",
  });
  expect(corrected(reading, correctionsBetween(reading, saved))).toEqual(saved);
});
