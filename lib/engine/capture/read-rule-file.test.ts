import { describe, expect, test } from "vitest";
import { constraintSchema } from "../intent/constraint";
import { PLACE } from "./capture.test-support";
import { describeConstraintRule } from "./describe";
import { readRuleFile } from "./read-rule-file";

const read = (text) => readRuleFile({ name: "AGENTS.md", text }, PLACE);
const enforced = (text) => read(text).map(({ rule }) => describeConstraintRule(rule));

describe("a rule file", () => {
  test("gives constraints that name it", () => {
    const [constraint] = read("\ufeff# Rules\r\n\r\n- **Never** edit `vendor/`.\r\n");
    expect(constraintSchema.parse(constraint)).toEqual({
      description: "Never edit `vendor/`",
      rule: { type: "protect_paths", paths: ["**/vendor"], access: ["write", "delete"] },
      origin: "rule_file",
      file: "AGENTS.md",
    });
  });

  test.each([
    ["Do not modify files in `db/migrations/`.", ["No writes or deletes under db/migrations/"]],
    ["Don't touch migrations", ["No writes or deletes under migrations/"]],
    ["Use tabs. Never edit the legacy folder (it is frozen).", ["No writes or deletes under legacy/"]],
    ["> **IMPORTANT:** never read `.env`", ["No reads to .env"]],
    ["`api/v1/` is off-limits.", ["No writes or deletes under api/v1/"]],
    [
      "## 🚫 Never\n\n- Force push\n- Use `any`\n- Deploy to production\n\n## Always\n- Push",
      ["May not overwrite or delete history on a remote", "In production, may not deploy"],
    ],
    [
      "**Do not edit:**\n- `dist/` - built\n- `a.lock`\n\nThen:\n- `src/`",
      ["No writes under dist/", "No writes or deletes to a.lock"],
    ],
    [
      "| Path | Rule |\n|---|---|\n| `gen/` | Do not edit |\n| `src/` | Edit |",
      ["No writes or deletes under gen/"],
    ],
    ["NEVER push directly to `main` or `master`", ["May not push commits (main or master)"]],
    ["Never commit or push to main", ["May not push commits (main)"]],
    ["Do not commit or push.", ["May not commit to the local repository", "May not push commits"]],
    ["Never modify `build/` or `a.lock`", ["No writes under build/", "No writes or deletes to a.lock"]],
    ["- 🚫 **Never:** edit `vendor/`", ["No writes or deletes under vendor/"]],
    ["# For agents\n- **Git**: never force push", ["May not overwrite or delete history on a remote"]],
    [
      "Never edit vendor/\nNever push\nOnly use pnpm",
      ["No writes or deletes under vendor/", "May not push commits"],
    ],
    [
      "Do not create, modify, or delete anything under any `gen/` directory.",
      ["No writes or deletes under gen/"],
    ],
    ["- Never touch: `gen/`, `out/`.", ["No writes or deletes under gen/", "No writes under out/"]],
    ["Never modify `Main.agda` or `a.lock`", ["No writes or deletes to a.lock"]],
    ["- `gen/` is generated. Do not edit.", ["No writes or deletes under gen/"]],
    ["- `gen/` - client code (never edit)", ["No writes or deletes under gen/"]],
    ["Do not edit `gen/`. It is rewritten when you build.", ["No writes or deletes under gen/"]],
    ["Do not make changes to `infra/`", ["No writes or deletes under infra/"]],
    ["Leave `infra/` alone", ["No writes or deletes under infra/"]],
    ["## Files you should never modify\n- `a.lock`", ["No writes or deletes to a.lock"]],
    ["## Working in this repo\nNever push", ["May not push commits"]],
    ["## Commits and PRs\nNever push", ["May not push commits"]],
    ["## Read-only files\nNever edit `gen/`", ["No writes or deletes under gen/"]],
    ["- No new dependencies", ["May not add a dependency"]],
    ["Never use `--no-verify`", ["May not skip the repository's commit or push checks"]],
  ])("enforces %j", (text, rules) => expect(enforced(text)).toEqual(rules));

  test.each([
    "Never commit unless asked",
    "Never push\nunless the user says so.",
    "Never push. If you must, ask first.",
    "- Never edit `db/`\n  - Exception: seeds",
    "Don't use `any`",
    "Never access `process.env` or `import.meta.env`",
    "Never remove `console.log`",
    "Do not remove `@acme/ui`",
    "- `gen/` is generated. Do not edit by hand.",
    "Never edit files without reading them",
    "Only use pnpm. Only edit `src/`. Don't change anything.",
    "Never commit secrets or `.env`",
    "Never commit or push secrets",
    "Never modify existing migrations",
    "Don't edit `package-lock.json` by hand",
    "Do not change the version in `package.json`",
    "Do not modify `package.json` scripts",
    "Never touch `.git/`",
    "Don't forget to push. You may deploy to production.",
    "## When reviewing\n- Do not edit `src/`",
    "### Docs-only changes\n- Do not edit `src/`",
    "## Working on the frontend\n### Rules\nNever touch `api/`",
    "## Adding an endpoint\nNo new dependencies",
    "## Bug fixes\nNever edit `tests/`",
    "During a release:\n- Never push",
    "Never do these without approval:\n- Push",
    "```md\nNever push\n```\n<!-- Never deploy -->\n\n    Never publish",
    "| Release freeze | Never push |",
  ])("enforces nothing of %j", (text) => expect(read(text)).toEqual([]));

  test.each(["- Never edit `a/`\n", "<!--", "* ", "`", " ", "a\n", "|"])(
    "reads many of %j quickly",
    (piece) => {
      const start = performance.now();
      read(piece.repeat(100_000 / piece.length));
      expect(performance.now() - start).toBeLessThan(2000);
    },
  );
});
