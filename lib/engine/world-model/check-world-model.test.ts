import { describe, expect, it } from "vitest";
import { checkWorldModel } from "./check-world-model";
import { DEFAULT_WORLD_MODEL_YAML } from "./default-world-model";
import { readDocument } from "./document";

const now = new Date("2026-03-04T10:00:00Z");
const check = (yaml, surroundings = {}) => checkWorldModel(yaml, { now, ...surroundings });
const errorsOf = (yaml, surroundings = {}) =>
  check(yaml, surroundings)
    .problems.filter(({ severity }) => severity === "error")
    .map(({ line, message }) => `${line}: ${message}`);
const warningsOf = (yaml) => {
  const { valid, problems } = check(yaml);
  expect(valid).toBe(true);
  return problems.map(({ line, message }) => `${line}: ${message}`).join("\n");
};
const rule = (when, more = "") =>
  `invariants:\n  - id: INV-100\n    description: A rule\n    enforce:\n      when: ${JSON.stringify(when)}\n${more}`;

const CLEAN = `version: "1.10"
invariants:
  - id: INV-100
    description: Ledgers stay
    enforce:
      when: |
        effects.exists(e, e.access != "read" &&
          e.path.endsWith(".ledger"))
      examples: { matches: [rm a.ledger], ignores: [cat a.ledger] }
`;

it("finds nothing in the default model", () => {
  expect(check(DEFAULT_WORLD_MODEL_YAML).problems).toEqual([]);
});

describe("a file as people save it", () => {
  it.each([
    ["a BOM", `\uFEFF${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["document markers", `%YAML 1.1\n---\n${CLEAN}...\n`],
    ["an unquoted version", CLEAN.replace('"1.10"', "1.10")],
    ["empty sections", `${CLEAN}    exceptions:\nlimits:\n`],
    ["unknown keys", `${CLEAN}      severity: 3\n    owner: finance\nteam: books\nlimits: { colour: red }\n`],
    ["one example without brackets", CLEAN.replace("[rm a.ledger]", "rm a.ledger")],
    [
      "anchors",
      `x-base: &base { description: Ledgers stay }\n${CLEAN.replace("description: Ledgers stay", "<<: *base")}`,
    ],
    ["its list behind an alias", `${CLEAN.replace("invariants:", "shared: &all")}invariants: *all\n`],
    ["JSON", JSON.stringify(readDocument(CLEAN), null, "\t")],
  ])("reads the same with %s", (_form, yaml) => {
    expect(errorsOf(yaml)).toEqual([]);
    expect(readDocument(yaml)).toEqual(readDocument(CLEAN));
  });

  it("takes invariants that are grouped by domain, and says what their exceptions lack", () => {
    const yaml = `billing:\n  - { id: INV-001, rule: Bills add up, exceptions: [Refunds] }\nnotes: [a, b]\nstock:\n  - { id: INV-002, rule: Stock is counted }\n`;
    expect(readDocument(yaml).invariants).toMatchObject([
      { id: "INV-001", description: "Bills add up", domain: "billing", exceptions: [{ context: "Refunds" }] },
      { id: "INV-002", domain: "stock" },
    ]);
    expect(warningsOf(yaml)).toMatch(/^2: .*lacks justification.*\n3: notes is not a key/);
    expect(errorsOf(yaml.replace("INV-002", "INV-001"))).toEqual([
      expect.stringMatching(/^5: INV-001 is used twice/),
    ]);
  });

  it("lets a thousand rules share an anchor", () => {
    const rules = Array.from({ length: 1000 }, (_none, n) => `  - { id: R-${n}, <<: *base }\n`);
    const yaml = `x-base: &base { description: d, evidence_required: [a, b, c] }\ninvariants:\n${rules.join("")}`;
    expect(readDocument(yaml).invariants).toHaveLength(1000);
  });
});

describe("a fault is refused with its line", () => {
  const levels = [..."bcdefghi"].map(
    (name, at) => `${name}: &${name} [${`*${"abcdefgh"[at]},`.repeat(9)}]\n`,
  );
  it.each([
    [`${CLEAN}    description: Again\n`, /^10: .*duplicate/],
    [CLEAN.replace("    description", "\tdescription"), /^4: .*tab/],
    [`version: "1"\na: &a [x]\n${levels.join("")}`, /^[56]: The alias/],
    ["invariants: &a [*a]", /^1: .*its own anchor/],
    ["version: '1'\nlimits: *nowhere", /^2: .*no anchor/],
    [`${CLEAN}---\n${CLEAN}`, /^10: A second document/],
    [`version: "1"\na: ${"[".repeat(20_000)}`, /^\d: /],
    [CLEAN.replace("e.path", "e.paht"), /^8: .*no field paht. Did you mean path/],
    [CLEAN.replace('".ledger"))', '".ledger")'), /^[78]: .*not valid CEL/],
    [
      CLEAN.replace("rm a.ledger", "rm a.txt"),
      /^9: .*should match INV-100, but does not. Its effects: delete a.txt/,
    ],
    [CLEAN.replace("rm a.ledger", "git push origin main"), /^9: .*Its effects: .*git.push main/],
    [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, /^1: .*Markdown/],
    [CLEAN.replace("description: ", "description:\u00A0"), /^4: .*no-break space/],
    [CLEAN.replace("    description", "\u00A0\u00A0\u00A0\u00A0description"), /^4: .*no-break space/],
    [CLEAN.replace("cat a.ledger", "mv a.ledger b"), /^9: .*should not match/],
    [CLEAN.replace("enforce", "enforse"), /^5: .*Did you mean enforce/],
    [`invariants:\n  - id: A\n    description: d\n    when: "true"`, /^4: .*would not be enforced/],
    [
      `invariants:\n  - id: A\n    description: d\n    enforce:\n      when: !has(agent.team) && true`,
      /^5: .*needs quotes/,
    ],
    [
      `invariants:\n  - id: A\n    description: d\n    enforce:\n      when: ! (agent.team == "a")`,
      /^5: .*needs quotes/,
    ],
    [
      `invariants:\n  - id: A\n    description: d\n    condition: agent.team == "a"`,
      /^4: .*would not be enforced/,
    ],
    ["policies:\n  invariants: [{ id: A, description: d }]", /^2: .*do not indent it/],
    ["environments:\n  prod: [blue]", /^2: .*Did you mean production/],
    [`${CLEAN}      decision: allow\n`, /^10: .*must be deny or ask/],
    [`${CLEAN}    references: [INV-900]\n`, /^10: .*INV-900, which is not in the model/],
    [`${CLEAN}    exceptions: [{ context: c, when: "true" }]\n`, /^10: .*lacks justification/],
    [`${CLEAN}    applies_to: { profiles: [codng] }\n`, /^10: .*Did you mean coding/],
    [`${CLEAN}deprecated: [{ id: INV-100 }]\n`, /^3: .*deprecated id/],
    ["invariants: [{ id: guardrail.x, description: d }]", /^1: .*letters, digits/],
    [
      "profiles:\n  p:\n    permissions:\n      - { resource: process, actions: [execute], scope: security.disable }",
      /^4: .*critical/,
    ],
    [
      "profiles:\n  p:\n    permissions:\n      - { resource: network, actions: [write], scope: a, conditions: { requiresAproval: true } }",
      /^4: .*requiresApproval/,
    ],
    ["approvals: { medium: { mode: rejected }, high: { mode: rejected } }", /lock out every approver/],
    ["approvals: { high: { mode: automatic } }", /Nobody could approve a held high/],
  ])("%#: %s", (yaml, fault) => {
    expect(errorsOf(yaml)[0]).toMatch(fault);
  });

  it.each([
    ["effect.exists(e, true)", /Did you mean effects/],
    ['action.typ == "a"', /Did you mean type/],
    ['effects.exists(e, e.path.endswith("a"))', /Did you mean endsWith/],
    ['effects.filter(e, true).exists(f, f.hots == "a")', /Did you mean host|There are kind/],
    ['effects[0]["nope"] == 1', /no field nope/],
    ['effects.exists(e, e.path.matches("(?=a)"))', /pattern is not valid/],
    ['effects.exists(e, e.path.touches("a"))', /Write it as e.touches/],
    ["effects.exists(e, e.touches(e.path))", /written out/],
    ["effects.exists(e, e.path)", /true or false is needed/],
    ["action.type", /true or false is needed/],
    ["1 + 1", /true or false is needed/],
    ["effects.exists(e, e.port == '80')", /compares a number with text/],
    ['action.type = "a"', /Compare with ==/],
    ['"freeze" in windows', /time window freeze/],
    [`${"(".repeat(4000)}true${")".repeat(4000)}`, /nested too deeply/],
  ])("%#: a condition", (when, fault) => {
    expect(errorsOf(rule(when))[0]).toMatch(fault);
  });

  it("ends an example that would run for ever", () => {
    const ten = "[0,1,2,3,4,5,6,7,8,9]";
    const loops = [..."abcdefghijkl"].reduce((body, name) => `${ten}.all(${name}, ${body})`, "true");
    const doubling = `["aaaaaaaa"]${".map(s, s + s)".repeat(60)}[0].contains("b")`;
    for (const when of [loops, doubling])
      expect(errorsOf(rule(when, "      examples: { matches: [ls] }"))[0]).toMatch(/more than 100000 steps/);
  });
});

it("knows the same condition however it is written", () => {
  const pair = (second, audiences = ["", ""]) => `invariants:
  - { id: A, description: d, ${audiences[0]} enforce: { when: 'effects.exists(e, e.kind == "file" && e.path == "/a")' } }
  - { id: B, description: d, ${audiences[1]} enforce: { when: "${second}", decision: ask } }`;
  const same = "effects.exists( x, ('/a' == x.path) && x.kind=='file' )";
  expect(errorsOf(pair(same))).toEqual([
    "3: B has the same condition as A, but would ask where that would deny.",
  ]);
  expect(errorsOf(pair(same.replace("/a", "/b")))).toEqual([]);
  expect(errorsOf(pair(same, ["applies_to: { teams: a },", "applies_to: { teams: b },"]))).toEqual([]);
});

it.each([
  [rule('action.parameters.command.contains("x")'), /fails on an everyday file_read.*would deny/],
  [rule('effects.exists(e, e.host.like("https://example.com"))'), /no scheme, port or path/],
  [rule("true"), /catches everyday actions of every kind/],
  [rule('effects.exists(e, e.name == "git.psuh")'), /never “git.psuh”. Did you mean git.push/],
  [
    rule('now < timestamp("2020-01-01T00:00:00Z")', "      examples: { matches: [ls] }"),
    /give the example an `at`/,
  ],
  ["policies: { memory_write: { approval_required: false } }", /cannot be switched off/],
])("%#: warns, and loads", (yaml, warning) => {
  expect(warningsOf(yaml)).toMatch(warning);
});

it("stages an example with its agent, task and time", () => {
  const when = 'agent.team == "web" && intent.structured.riskLevel == "medium" && now.getFullYear() == 2031';
  const example = "{ command: ls, agent: { team: web }, task: Push the branch, at: 2031-05-05 }";
  expect(check(rule(when, `      examples: { matches: [${example}] }`)).problems).toEqual([]);
});
