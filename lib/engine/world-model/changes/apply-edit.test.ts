import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DEFAULT_WORLD_MODEL_YAML } from "../default-world-model";
import { readDocument } from "../document";
import { applyEdit, nextVersion, stampModel } from "./apply-edit";

const at = new Date("2026-03-04T10:00:00Z");
const edit = (yaml, change_type, proposed_change) =>
  applyEdit(yaml, { change_type, proposed_change }, { at });
const EXCEPTION = { context: "Year end", justification: "Closing", approval_authority: "Finance" };

const BLOCK = `# Top
version: '1.4'   # mine

invariants:
    # About one
    -   id: INV-101
        description: One   # beside one
        evidence_required: [ a,b ]

    # About two
    -   id: INV-102
        description: >
            Two, at
            length
        enforce: {when: 'false', decision: ask}
    # Dangling

limits: {http_seconds:   5}   # Last
`;
const LAYOUTS = {
  block: BLOCK,
  flush: "invariants:\n- id: INV-101\n  description: One\n-\n  # inside\n  id: INV-102\n  description: Two",
  flow: "invariants: [{ id: INV-101, description: One }, { id: INV-102, description: Two }] # all\n",
  json: '{"invariants": [{"id": "INV-101", "description": "One"}, {"id": "INV-102", "description": "Two"}]}',
  grouped:
    "---\nsafety:\n  - id: INV-101\n    rule: One\n    exceptions: []\n\n# Next\nmoney:\n  - id: INV-102\n    rule: Two\n    exceptions: [Refunds]\n...\n",
  anchors:
    "x-a: &a\n  description: One\n  exceptions: [Shared]\nx-b: &b { id: INV-102, description: Two }\ninvariants:\n  - id: INV-101\n    <<: *a\n  - *b\n",
  emptySections:
    "invariants:\n  - { id: INV-101, description: One }\n  - id: INV-102\n    description: Two\n    exceptions:\ndeprecated:\nversion:\nlimits: {}\n",
};

describe("an edit touches only its own lines", () => {
  it("adds after the last invariant", () => {
    expect(edit(BLOCK, "add_invariant", { invariant: { description: "Three" } })).toBe(
      BLOCK.replace("    # Dangling", "    - id: INV-103\n      description: Three\n    # Dangling"),
    );
  });

  it("changes one member, and keeps the comment beside it", () => {
    const changed = edit(BLOCK, "modify_invariant", { invariant: { id: "INV-101", description: "First" } });
    expect(changed).toContain("description: First # beside one");
    expect(changed.replace(/ {4}- id: INV-101[^]*?\]\n/, "")).toBe(
      BLOCK.replace(/ {4}- {3}id: INV-101[^]*?\]\n/, ""),
    );
  });

  it("stamps only what is there", () => {
    expect(stampModel(BLOCK, "1.5", { at, invariants: 2 })).toBe(BLOCK.replace("'1.4'", '"1.5"'));
    const told = "last_updated: 2020-01-01\nmetadata:\n  total_invariants: 9 # counted\n";
    expect(stampModel(told, "2.1", { at, invariants: 0 })).toBe(
      'version: "2.1"\n\nlast_updated: "2026-03-04T10:00:00Z"\nmetadata:\n  total_invariants: 0 # counted\n',
    );
  });

  it("fills the default model's empty list, and removes nothing else", () => {
    const grant = {
      description: "d",
      applies_to: { teams: ["web"] },
      permissions: [],
      expires: "2027-01-01",
    };
    const changed = edit(DEFAULT_WORLD_MODEL_YAML, "add_standing_grant", { standing_grant: grant });
    expect(changed.replace(/standing_grants:\n( .*\n)+/, "standing_grants: []\n")).toBe(
      DEFAULT_WORLD_MODEL_YAML,
    );
  });
});

it.each(Object.entries(LAYOUTS))(
  "any series of edits to a %s layout does what it says, and keeps its comments",
  (_name, start) => {
    const text = fc
      .oneof(
        fc.string({ unit: "grapheme", minLength: 1 }),
        fc.constantFrom("a: b", "# no", "x\n  y\n\nz", "*a", "1.10", "null", '"q"', "- a", "a\n---\nb"),
      )
      .map((each) => each.trim())
      .filter((each) => /[^\s\p{Cf}]/u.test(each) && !each.includes("\0"));
    const step = fc.tuple(fc.constantFrom("add", "modify", "except", "delete", "stamp"), fc.nat(5), text);
    fc.assert(
      fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
        let yaml = start;
        const summary = () =>
          Object.fromEntries(
            readDocument(yaml).invariants.map(({ id, description, exceptions }) => [
              id,
              [description, ...exceptions.map(({ context }) => context)],
            ]),
          );
        const expected = summary();
        for (const [index, [kind, pick, words]] of steps.entries()) {
          const id = Object.keys(expected)[pick % Object.keys(expected).length];
          if (kind === "stamp") {
            yaml = stampModel(yaml, `7.${index}`, { at, invariants: 0 });
            expect(readDocument(yaml).version).toBe(`7.${index}`);
          } else if (kind === "add" || id === undefined) {
            yaml = edit(yaml, "add_invariant", { invariant: { id: `NEW-${index}`, description: words } });
            expected[`NEW-${index}`] = [words];
          } else if (kind === "modify") {
            yaml = edit(yaml, "modify_invariant", { invariant: { id, description: words } });
            expected[id][0] = words;
          } else if (kind === "except") {
            yaml = edit(yaml, "add_exception", {
              invariant_id: id,
              exception: { ...EXCEPTION, context: words },
            });
            expected[id].push(words);
          } else {
            yaml = edit(yaml, "delete_invariant", { invariant_id: id, reason: words });
            delete expected[id];
            expect(readDocument(yaml).deprecated.at(-1)).toMatchObject({ id, reason: words });
          }
          expect(summary()).toEqual(expected);
        }
        for (const comment of start.match(/# (Top|mine|Last|Next|all|Dangling|About \w+)/g) ?? [])
          expect(yaml).toContain(comment);
      }),
      { seed: 7340, numRuns: 40 },
    );
  },
);

it("gives an exception its expiry, and refuses one without its justification", () => {
  const added = edit(BLOCK, "add_exception", { invariant_id: "INV-101", exception: EXCEPTION });
  expect(readDocument(added).invariants[0].exceptions).toEqual([{ ...EXCEPTION, expires: "2026-06-02" }]);
  expect(() =>
    edit(BLOCK, "add_exception", { invariant_id: "INV-101", exception: { context: "c" } }),
  ).toThrow(/lacks justification/);
});

it("counts versions on past nine", () => {
  expect(["1.0", "1.9", "2", "1.2.9"].map(nextVersion)).toEqual(["1.1", "1.10", "2.1", "1.2.10"]);
});
