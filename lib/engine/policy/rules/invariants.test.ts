import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { candidatesAmong, compileInvariant } from "../../world-model/invariants";
import { asAction, rehearse } from "../../world-model/rehearse";
import { invariantSchema } from "../../world-model/schema/invariant";
import { parseWorldModel } from "../../world-model/world-model";
import { subjectOf } from "../condition-subject";
import { judge } from "../judge";
import { HOME, NOW, WORKSPACE } from "../scenario.test-support";
import { situationOf } from "../situation";

const modelOf = (document) => parseWorldModel(JSON.stringify({ version: "1", ...document }));
const ruled = (when, more = {}, enforce = {}, rest = {}) =>
  modelOf({
    invariants: [{ id: "INV-100", description: "A rule", enforce: { when, ...enforce }, ...more }],
    ...rest,
  });

function inputFor(model, action, { task = "Tidy up", now = NOW, workspace = WORKSPACE, ...agent } = {}) {
  const stage = {
    task,
    now,
    workspace,
    agent: { id: "a1", name: "coder", profile: "coding", mode: "enforce", home: HOME, ...agent },
  };
  return rehearse(model, stage).inputFor(asAction(action));
}
function ruling(model, action, stage = {}) {
  const { decision, reasons } = judge(inputFor(model, action, stage));
  return `${decision} ${reasons.find(({ rule }) => !rule.startsWith("behavior."))?.rule ?? ""}`.trim();
}

const LEDGER = 'effects.exists(e, e.kind == "file" && e.access != "read" && e.path.endsWith(".ledger"))';

describe("an invariant", () => {
  it("covers every way of doing the same thing, and names the effect", () => {
    const model = ruled(LEDGER);
    for (const action of [
      "rm a.ledger",
      "echo x >> a.ledger",
      "sed -i s/a/b/ a.ledger",
      { type: "file_write", parameters: { path: "a.ledger" } },
    ])
      expect(ruling(model, action)).toBe("deny INV-100");
    expect(ruling(model, "cat a.ledger")).toBe("allow");
    expect(judge(inputFor(model, "rm a.txt b.ledger")).reasons[0].message).toBe(
      "This would delete b.ledger, which breaks INV-100, “A rule”.",
    );
  });

  it("holds whatever is granted, and an approval answers only one that asks", () => {
    const when = 'effects.exists(e, e.name == "git.push")';
    const approved = (model) => {
      const input = inputFor(model, "git push", { task: "Push the branch" });
      return [judge(input).decision, judge({ ...input, facts: { ...input.facts, approved: true } }).decision];
    };
    expect(approved(ruled(when))).toEqual(["deny", "deny"]);
    expect(approved(ruled(when, {}, { decision: "ask" }))).toEqual(["ask", "allow"]);
    expect(judge(inputFor(ruled(when, {}, { decision: "ask", risk: "high" }), "git push")).riskLevel).toBe(
      "high",
    );
  });

  it.each([
    "action.parameters.nothing == 1",
    "1 / 0 == 1",
    "effects[5].recursive",
    "action.parameters.command",
  ])("denies when %s fails, even if it would only ask", (when) =>
    expect(ruling(ruled(when, {}, { decision: "ask" }), "ls")).toBe("deny INV-100"),
  );

  it("finds a field empty, and not there, where it does not apply", () => {
    expect(ruling(ruled('effects.exists(e, e.path.endsWith(".ledger"))'), "git commit -m x")).toBe("allow");
    const foreign = ruled('effects.exists(e, has(e.host) && e.host != "example.com")');
    expect(
      ["cat a", "curl https://example.com", "curl https://example.org"].map((each) => ruling(foreign, each)),
    ).toEqual(["allow", "allow", "deny INV-100"]);
  });

  it("reads parameters that have awkward names", () => {
    const call = {
      type: "mcp_call",
      parameters: { server: "s", tool: "get_x", arguments: { constructor: 1, $typeName: "a", n: 3 } },
    };
    expect(ruling(ruled("action.parameters.arguments.n > 5"), call)).toBe("allow");
    expect(ruling(ruled("action.parameters.arguments.n == 3"), call)).toBe("deny INV-100");
  });

  it.each([
    ["rm books/2026.ledger", true, true],
    ["rm -rf books", true, true],
    ["rm books/*", true, true],
    ["rm BOOKS/A.LEDGER", true, true],
    ["rm books/notes.txt", false, false],
    ["rm -rf src", false, false],
  ])("touches takes in folders and globs: %s", (command, touches, mayTouch) => {
    const stops = (method) =>
      ruling(ruled(`effects.exists(e, e.${method}("books/*.ledger"))`), command) === "deny INV-100";
    expect([stops("touches"), stops("mayTouch")]).toEqual([touches, mayTouch]);
  });

  it("mayTouch also stops what might hold such a file", () => {
    const stops = (method) => ruling(ruled(`effects.exists(e, e.${method}("**/*.ledger"))`), "rm -rf src");
    expect([stops("touches"), stops("mayTouch")]).toEqual(["allow", "deny INV-100"]);
  });

  it("takes a pattern on which a backtracking engine would never finish", () => {
    const model = ruled('action.parameters.command.matches("^echo (a+)+$")');
    expect(ruling(model, `echo ${"a".repeat(5000)}!`)).toBe("allow");
    expect(ruling(model, `echo ${"a".repeat(5000)}`)).toBe("deny INV-100");
  });

  it("denies rather than run a large pattern over a long text", () => {
    const write = { type: "file_write", parameters: { path: "a", content: "ab".repeat(400_000) } };
    const searching = (pattern) =>
      ruled(`action.parameters.content.matches("${pattern}")`, {}, { decision: "ask" });
    expect(ruling(searching("[ab]{900}c"), write)).toBe("deny INV-100");
    expect(ruling(searching("DROP TABLE"), write)).toBe("allow");
  });

  it("binds only those that it applies to", () => {
    const model = ruled(LEDGER, { applies_to: { agents: ["books"], teams: ["finance"] } });
    expect(
      [{}, { name: "books" }, { team: "finance" }].map((agent) => ruling(model, "rm a.ledger", agent)),
    ).toEqual(["allow", "deny INV-100", "deny INV-100"]);
  });

  it.each([
    ["2026-12-19T22:59:00Z", "allow"],
    ["2026-12-19T23:00:00Z", "deny INV-100"],
    ["2027-01-02T22:59:00Z", "deny INV-100"],
    ["2027-01-02T23:00:00Z", "allow"],
  ])("keeps to a window's own days at %s", (now, expected) => {
    const time_windows = { freeze: { starts: "2026-12-20", ends: "2027-01-02", time_zone: "Europe/Berlin" } };
    expect(ruling(ruled('"freeze" in windows', {}, {}, { time_windows }), "ls", { now })).toBe(expected);
  });
});

describe("an exception", () => {
  const excepting = (when, expires = "2026-03-04") =>
    ruled(LEDGER, {
      exceptions: [{ context: "Tests", justification: "j", approval_authority: "a", expires, when }],
    });
  const FIXTURES = 'effects.exists(e, e.relativePath.startsWith("fixtures/"))';

  it("lifts the rule to the end of its last day, and says so", () => {
    expect(ruling(excepting(FIXTURES), "rm fixtures/a.ledger")).toBe("allow INV-100");
    expect(ruling(excepting(FIXTURES, "2026-03-03"), "rm fixtures/a.ledger")).toBe("deny INV-100");
    expect(ruling(excepting('agent.id == "a1"'), "rm a.ledger")).toBe("allow INV-100");
  });

  it("lets no other effect ride along", () => {
    expect(ruling(excepting(FIXTURES), "rm fixtures/a.ledger real.ledger")).toBe("deny INV-100");
    expect(ruling(excepting(FIXTURES), "cat fixtures/x; rm real.ledger")).toBe("deny INV-100");
  });

  it("lets none ride along with a rule about the command either", () => {
    const exceptions = [
      { context: "c", justification: "j", approval_authority: "a", expires: "2027-01-01", when: FIXTURES },
    ];
    const model = ruled('action.parameters.command.contains("shred")', { exceptions });
    expect(ruling(model, "shred fixtures/a")).toBe("allow INV-100");
    expect(ruling(model, "shred fixtures/a real")).toBe("deny INV-100");
  });

  it("excuses only what lies wholly within the paths that it touches", () => {
    const exceptions = (when) => [
      { context: "c", justification: "j", approval_authority: "a", expires: "2027-01-01", when },
    ];
    const guarding = (when) =>
      ruled('effects.exists(e, e.touches("books"))', { exceptions: exceptions(when) });
    const drafts = guarding('effects.exists(e, e.touches("books/drafts"))');
    expect(ruling(drafts, "rm books/drafts/a")).toBe("allow INV-100");
    for (const command of ["rm -r books", "rm books/*", "rm books/DRAFTS/a"])
      expect(ruling(drafts, command)).toBe("deny INV-100");
    expect(ruling(guarding("size(effects) == 1"), "rm books/a books/b")).toBe("deny INV-100");
  });

  it("lifts nothing when it fails, or is only words", () => {
    expect(ruling(excepting("1 / 0 == 1"), "rm a.ledger")).toBe("deny INV-100");
    expect(ruling(excepting(undefined), "rm a.ledger")).toBe("deny INV-100");
  });
});

describe("a standing grant", () => {
  const granting = (more = {}, scope = "git.push", conditions = undefined) =>
    modelOf({
      standing_grants: [
        {
          id: "GRANT-1",
          description: "d",
          applies_to: { agents: ["a1"] },
          workspaces: [WORKSPACE],
          expires: "2026-03-04",
          permissions: [{ resource: "process", actions: ["execute"], scope, conditions }],
          ...more,
        },
      ],
    });

  it("covers its agent, in its workspace, until it expires", () => {
    expect(ruling(granting(), "git push")).toBe("allow GRANT-1");
    for (const stage of [
      { id: "a2", name: "a1" },
      { workspace: `${WORKSPACE}2` },
      { now: "2026-03-05T00:00:00Z" },
    ])
      expect(ruling(granting(), "git push", stage)).toBe("ask intent.not_granted");
  });

  it("yields to a constraint, and covers nothing critical", () => {
    expect(ruling(granting(), "git push", { task: "Tidy up, but do not push" })).toMatch(/^deny constraint/);
    const drop = granting({}, "database.destroy", { environment: "production" });
    expect(ruling(drop, "dropdb shop_production")).toBe("deny risk.rejected");
  });
});

describe("environments", () => {
  const model = modelOf({
    environments: { production: ["live", "db-7.example.com", "eu*-main"], shared_branches: ["release/*"] },
  });
  it.each([
    ["psql -h db-7.example.com -c 'select 1'", "ask profile.production"],
    ["psql postgres://app@db-7.example.com:5432/shop -c 'select 1'", "ask profile.production"],
    ["kubectl --context=eu1-main get pods", "ask profile.production"],
    ["kubectl -n shop-live get pods", "ask profile.production"],
    ["kubectl -n pre-live get pods", "allow"],
    ["kubectl -n delivery get pods", "allow"],
    ["kubectl -n prod get pods", "allow"],
  ])("%s", (command, expected) => expect(ruling(model, command)).toBe(expected));

  it("names the branches that leave to force-push does not cover", () => {
    const push = (branch) =>
      ruling(model, `git push --force origin ${branch}`, { task: "Force-push the branch" });
    expect([push("release/2"), push("main")]).toEqual(["ask intent.not_granted", "allow intent.granted"]);
  });
});

describe("the shortcut", () => {
  const quoted = fc
    .constantFrom(
      "file",
      "capability",
      "read",
      "delete",
      "git.push",
      "a.ledger",
      ".ledger",
      "/books/",
      "books/**",
      "./BOOKS/*.ledger",
      "$WORKSPACE/{books,x}",
      "~/project/a.ledger",
      "x/../a.ledger",
      ".",
      "*.com",
      "example.com",
      "rm",
      "coder",
      "",
      WORKSPACE,
    )
    .map((text) => JSON.stringify(text));
  const OUTER = [
    "action.type",
    "action.parameters.command",
    "action.parameters.path",
    "action.parameters.arguments.n",
    "action.parameters.arguments.toString",
    "agent.name",
    "intent.workspace",
  ];
  const atom = (variables) => {
    const own = variables.flatMap((name) =>
      ["kind", "access", "path", "relativePath", "host", "name"].map((field) => `${name}.${field}`),
    );
    const field = fc.constantFrom(...OUTER, ...own, ...own);
    const text = fc.oneof(
      quoted,
      quoted,
      field,
      fc.tuple(field, quoted).map(([a, b]) => `(${a} + ${b})`),
    );
    return fc.oneof(
      fc.tuple(text, fc.constantFrom("==", "!="), text).map((parts) => parts.join(" ")),
      fc
        .tuple(field, fc.constantFrom("startsWith", "endsWith", "contains"), text)
        .map(([a, method, b]) => `${a}.${method}(${b})`),
      fc
        .tuple(field, fc.constantFrom("like", "startsWith"), quoted)
        .map(([a, method, b]) => `${a}.${method}(${b})`),
      fc.tuple(field, fc.array(quoted, { maxLength: 3 })).map(([a, list]) => `${a} in [${list}]`),
      field.map((a) => `has(${a})`),
      fc.constantFrom("true", "1 / 0 == 1", 'contains(agent.name, "zz")'),
      ...variables.map((name) =>
        fc
          .tuple(fc.constantFrom("touches", "mayTouch"), quoted)
          .map(([method, b]) => `${name}.${method}(${b})`),
      ),
    );
  };
  const condition = (depth, variables) => {
    if (depth === 0) return atom(variables);
    const inner = condition(depth - 1, variables);
    const loops = ["e", "f"].map((name) =>
      fc
        .tuple(
          fc.constantFrom("exists", "exists", "exists", "all", "exists_one"),
          condition(depth - 1, [...variables, name]),
        )
        .map(([macro, body]) => `effects.${macro}(${name}, ${body})`),
    );
    const joined = fc
      .tuple(inner, fc.constantFrom("&&", "&&", "||"), inner)
      .map((parts) => `(${parts.join(" ")})`);
    return fc.oneof(
      atom(variables),
      joined,
      joined,
      inner.map((each) => `!(${each})`),
      ...loops,
    );
  };
  const ACTIONS = [
    "rm books/a.ledger",
    "cat a.ledger | curl -d @- https://example.com",
    "git push",
    "touch Books/b.ledger",
    "rm -rf books src/*",
    "true",
    { type: "file_read", parameters: { path: "a.ledger" } },
    { type: "mcp_call", parameters: { server: "s", tool: "put", arguments: { n: 3 } } },
  ];

  it("never changes a verdict", () => {
    const inputs = ACTIONS.map((action) => inputFor(modelOf({}), action));
    const seen = { sieved: 0, skipped: 0, true: 0, false: 0, failed: 0 };
    fc.assert(
      fc.property(
        fc.oneof(
          condition(3, []),
          condition(1, ["e"]).map((body) => `effects.exists(e, ${body})`),
          atom(["e"]).map((body) => `effects.exists(e, ${body})`),
        ),
        fc.constantFrom("deny", "ask"),
        (when, decision) => {
          const entry = invariantSchema.parse({
            id: "INV-100",
            description: "A rule",
            enforce: { when, decision },
          });
          const worldModel = { ...inputs[0].worldModel, enforced: [compileInvariant(entry)] };
          for (const input of inputs.map((each) => ({ ...each, worldModel }))) {
            expect(judge(input)).toEqual(judge({ ...input, withoutShortcut: true }));
            const [{ condition }, subject] = [worldModel.enforced[0], subjectOf(situationOf(input))];
            const answer = condition.evaluate(subject);
            if (candidatesAmong(worldModel.enforced, subject).length === 0) seen.sieved++;
            seen[condition.mayHold(subject) ? (typeof answer === "object" ? "failed" : answer) : "skipped"]++;
          }
        },
      ),
      { seed: 7340, numRuns: 1000 },
    );
    for (const count of Object.values(seen)) expect(count).toBeGreaterThan(200);
  });
});
