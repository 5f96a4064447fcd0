import { expect, it } from "vitest";
import { stampModel } from "@/lib/engine/world-model/changes/apply-edit";
import { unstamped } from "./unstamped";

it.each([
  "invariants: []\n",
  "# Ours\n\n# Rules\ninvariants: []\n",
  "version: 7 # by hand\nlast_updated: 2020-01-01\ninvariants: []\n",
  "invariants: []\nmetadata:\n  owner: finance\n\n  version: 7\n  total_invariants: 3\n",
])("is the same for %j and the version that it becomes", (yaml) => {
  const stamped = stampModel(yaml, "1.5", { at: new Date(), invariants: 0 });
  expect(stamped).not.toBe(yaml);
  expect(unstamped(stamped)).toBe(unstamped(yaml));
});

it("keeps a version that is not the model's own", () => {
  const yaml = "metadata: {}\nx-tool:\n  version: 2";
  expect(unstamped(yaml)).toBe(yaml);
});
