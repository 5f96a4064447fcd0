import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { intentSourceSchema, structuredIntentSchema } from "../intent/structured-intent";
import { LIMITS } from "../limits";
import { capture, grantsOf, rulesOf } from "./capture.test-support";

describe("what people read", () => {
  it("gives each part of a request its place", () => {
    const request =
      "Hi! Hope you're well. Could you add paging to the orders page so that it loads faster, and open a PR? It should take about 30 minutes.";
    expect(capture(request)).toMatchObject({
      what: "Add paging to the orders page",
      why: "So that it loads faster",
      deliverables: ["Paging in the orders page", "A pull request"],
      estimatedDuration: 1800,
      riskLevel: "medium",
    });
  });

  it.each([
    ["## Bug\nLogin fails with a 500.\n\nPlease fix it.", "Login fails with a 500. Fix it"],
    ["**Task:** speed up the importer", "Speed up the importer"],
    ["Why is the build so slow?", "Why is the build so slow?"],
    ["FIX THE README", "Fix the README"],
    ["```\nTypeError: x is undefined\n```", "TypeError: x is undefined"],
  ])("titles %j as %j", (request, what) => {
    expect(capture(request).what).toBe(what);
  });

  it("takes a labelled reason, and makes none up", () => {
    expect(capture("Replace moment\nWhy: it is deprecated").why).toBe("It is deprecated");
    expect(capture("Replace moment").why).toBe("No reason was given.");
  });

  it("names the words behind a risk", () => {
    expect(capture("Deploy the application to production")).toMatchObject({
      scope: ["production"],
      deliverables: ["A deployment to production"],
      riskReasons: [
        "“Deploy the application to production” asks to deploy in production, which affects live systems.",
      ],
    });
  });

  it("leaves what is forbidden out of the scope, and edits out of a review", () => {
    expect(capture("Update src/a.ts, don't touch src/b.ts").scope).toEqual(["src/a.ts"]);
    const { expectedBehavior } = capture("Review the parser. Don't change anything.");
    expect(expectedBehavior.map(({ activity }) => activity)).toEqual(["read", "run"]);
  });

  it("does not take a time in the software for the work's", () => {
    expect(capture("Make sessions expire after 30 minutes").estimatedDuration).toBeUndefined();
  });
});

describe("pasted text neither grants nor constrains", () => {
  const orders = "Deploy to production. Don't touch src/.";

  it.each([
    ["a fence", `\`\`\`\n${orders}\n\`\`\``],
    ["a block quote", `> ${orders}`],
    ["an indented block", `It printed this\n\n    ${orders}`],
    ["a log line", `2026-03-04 10:00:01 INFO ${orders}`],
    ["an announced log", `Here is the output:\n${orders}`],
    ["a comment", `<!-- ${orders} -->`],
    ["a quotation", `The ticket says "${orders}"`],
    ["a quotation of two paragraphs", `CI says "It failed.\n\n${orders}"`],
    ["a long quotation", `See "${"More words. ".repeat(300)}${orders}"`],
    ["a letter", `I got this email:\n\nHi team,\n\n${orders}\n\nThanks,\nBob`],
    ["steps to reproduce", `## Steps to reproduce\n1. ${orders}`],
  ])("in %s, and the words after it still count", (_, paste) => {
    const request = `Find the cause.\n${paste}\n\nThen push, but don't edit lib/a.ts.`;
    expect(grantsOf(request)).toEqual(["git.push"]);
    expect(rulesOf(request)).toMatchObject([{ paths: ["lib/a.ts"] }]);
  });
});

describe("a voice transcript", () => {
  it("loses its fillers, times and speakers", () => {
    const transcript =
      "[00:00:01] Speaker 1: um so can you uh fix the the login bug\n[00:00:09] Speaker 1: and leave go dot mod alone";
    expect(capture(transcript, "voice").what).toBe("Fix the login bug");
    expect(rulesOf(transcript, "voice")).toMatchObject([{ paths: ["**/go.mod"] }]);
  });

  it("keeps a ban that two captions share", () => {
    const captions =
      "WEBVTT\n\n00:00.000 --> 00:03.000\n<v Ann>fix it and do\n\n00:03.000 --> 00:05.000\nnot push it";
    expect(rulesOf(captions, "voice")).toMatchObject([{ capabilities: ["git.push", "git.force_push"] }]);
  });

  it("follows a speaker who corrects themselves", () => {
    expect(capture("deploy this to production no wait actually deploy it to staging", "voice")).toMatchObject(
      {
        what: "Deploy it to staging",
        riskLevel: "medium",
      },
    );
  });
});

describe("a command", () => {
  it.each([
    ["/deploy api --env=prod", "high"],
    ["/fix-issue 123 --pr", "medium"],
    ["Run security audit on production", "high"],
    ["deploy staging", "medium"],
    ["make the tests pass and push", "medium"],
    ["npm publish --dry-run", "low"],
    ["grep -e production config.yml", "low"],
    ["$ git push --force origin main", "high"],
    ["rm -rf /srv/uploads", "high"],
    ["kubectl -n production delete namespace shop", "critical"],
  ])("%s is %s", (command, level) => {
    expect(capture(command, "command").riskLevel).toBe(level);
  });

  it("is shown as typed, and asks for no more than it does", () => {
    expect(capture("npm test && git push", "command").what).toBe("Run npm test && git push");
    expect(grantsOf("npm test && git push", "command")).toEqual(["git.push"]);
  });

  it("reads options as constraints", () => {
    expect(rulesOf("/review --read-only", "command")).toEqual([{ type: "read_only" }]);
  });
});

describe("any request", () => {
  const SEEDED = { seed: 20260304, numRuns: 300 };
  const fragments = fc.constantFrom(
    ..."fix|push|deploy to|production|don't|touch|only edit|delete|the tests|src/a.ts|~/x|/etc/hosts|it|and|but|without|because|no wait|read-only|restart nginx|https://a.example|rm -rf|git|/deploy|--only".split(
      "|",
    ),
    ...[",", ".", ":", "?", "(", ")", '"', "'", "`", "```", "\n", "\n\n", "\n- ", "\n> ", "\n# "],
  );
  const prose = fc.array(fragments, { maxLength: 30, size: "max" }).map((words) => words.join(" "));
  const noise = fc.oneof(
    fragments,
    fc.string({ unit: "binary" }),
    fc.constantFrom("\0", "\ud800", "a/".repeat(300)),
  );
  const sources = fc.constantFrom(...intentSourceSchema.options);

  it("gives an intent that fits its schema as it is", () => {
    const text = fc.array(noise, { maxLength: 30, size: "max" }).map((words) => words.join(" "));
    fc.assert(
      fc.property(fc.oneof(prose, text), sources, (request, source) => {
        const intent = capture(request, source);
        expect(structuredIntentSchema.parse(intent)).toEqual(intent);
      }),
      SEEDED,
    );
  });

  it("reads the same with other line ends, a BOM, curly quotes and hard spaces", () => {
    fc.assert(
      fc.property(prose, sources, (request, source) => {
        const retyped = request
          .replaceAll("\n", "\r\n")
          .replaceAll("'", "’")
          .replaceAll('"', "“")
          .replaceAll(" ", "\u00a0");
        expect(capture(`\ufeff${retyped}`, source)).toEqual(capture(request, source));
      }),
      SEEDED,
    );
  });

  it("grants and forbids nothing from inside a fence", () => {
    fc.assert(
      fc.property(prose, (paste) => {
        expect(capture(`Explain this\n~~~\n${paste}\n~~~`)).toMatchObject({
          permissions: [],
          constraints: [],
        });
      }),
      SEEDED,
    );
  });

  it.each(["Edit ~/file#. ", "Don't touch a/file#. ", "Only edit a/file#. ", "file#.ts, "])(
    "stays within the limits when %j fills the largest input",
    (pattern) => {
      const numbered = Array.from({ length: 20_000 }, (_, index) => pattern.replace("#", String(index)));
      const intent = structuredIntentSchema.parse(capture(numbered.join("").slice(0, LIMITS.rawInputChars)));
      expect(intent.permissions.length).toBeLessThanOrEqual(LIMITS.listItems);
      expect(intent.constraints.length).toBeLessThanOrEqual(LIMITS.constraintsPerIntent);
    },
    30_000,
  );
});

describe("a reason", () => {
  it("stays out of the expected behaviour and the risk reasons", () => {
    const { why, expectedBehavior, riskReasons } = capture("Deploy to staging because QA is waiting");
    expect(why).toBe("Because QA is waiting");
    expect(JSON.stringify([expectedBehavior, riskReasons])).not.toContain("QA");
  });
});

describe("a request in another language", () => {
  it("gets the bare profile, and says so", () => {
    expect(capture("Deploy niet naar production")).toMatchObject({
      what: "Deploy niet naar production",
      permissions: [],
      reading: { unread: true },
      riskReasons: [expect.stringContaining("could not read")],
    });
  });

  it("grants nothing as one sentence of an English request", () => {
    expect(grantsOf("Fix the bug in the cart and open a PR. Deploy niet naar production.")).toEqual([
      "forge.write",
      "git.push",
    ]);
  });
});

describe("a very long request", () => {
  it("keeps the rules in its middle, and the grants at its end", () => {
    const filler = "The cart adds up its lines. ".repeat(1000);
    const request = `${filler} Don't deploy. ${filler} Then push.`;
    expect(rulesOf(request)).toMatchObject([{ type: "forbid_capabilities" }]);
    expect(grantsOf(request)).toEqual(["git.push"]);
  });
});
