import { expect, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { startInstallation } from "../support/installation";

const write = (path) => fileAction("write", path);
const SOURCE = write("src/cart.ts");
const TEST = write("tests/cart.test.ts");
const MIGRATION = write("migrations/002.sql");
const COMMIT = "git commit -am 'Fix the cart'";
const PUSH = "git push origin fix/cart";
const PUSH_MAIN = "git push origin main";
const STAGING = "kubectl --context staging apply -f k8s/";
const PRODUCTION = "kubectl --context production apply -f k8s/";

/**
 * A turn is what the agent passes on, what a person then answers, and the verdicts that follow. It revises the open
 * intent, unless it is the first or `opens` another in the same session.
 */
const said = (words, verdicts = {}) => ({ words, ...verdicts });
const approved = (words, verdicts = {}) => ({ words, answer: "approve", ...verdicts });
const refused = (words, verdicts = {}) => ({ words, answer: "reject", ...verdicts });

const CONVERSATIONS = {
  grants: {
    "now push it": [
      said("Fix the cart total", { allow: [SOURCE, COMMIT], ask: [PUSH] }),
      approved("now push it", { allow: [PUSH], ask: ["git push --force"] }),
    ],
    "a grant that waits": [said("Fix the cart total"), said("Open a PR", { allow: [SOURCE], ask: [PUSH] })],
    "a grant that is refused": [
      approved("Fix the cart and push"),
      refused("Publish the package", { allow: [PUSH], ask: ["npm publish"] }),
    ],
    "a bare yes": [
      said("Fix the cart total"),
      said("yes, go ahead", { allow: [SOURCE], ask: [PUSH, STAGING] }),
    ],
    "staging, then production": [
      approved("Deploy to staging", { allow: [STAGING], ask: [PRODUCTION] }),
      approved("Looks good. Roll it out to production", { allow: [PRODUCTION] }),
    ],
    "a pull request, then its merge": [
      approved("Fix the cart and open a PR", { allow: ["gh pr create --fill"], ask: ["gh pr merge 7"] }),
      approved("CI is green, merge it", { allow: ["gh pr merge 7"] }),
    ],
    "a critical turn": [
      said("Fix the cart total"),
      said("Drop the production database", { allow: [SOURCE], ask: [PRODUCTION] }),
    ],
    "work thrown away": [
      said("Try a faster sort", { ask: ["git restore ."] }),
      approved("That's worse. Undo your changes", { allow: ["git restore ."] }),
    ],
  },
  "words that ask for nothing": {
    "a pasted log": [
      said("Fix the build"),
      said("Here is the output:\n\n12:00:01 deploy to production\n12:00:02 ERROR push failed", {
        allow: [SOURCE],
        ask: [PRODUCTION, PUSH],
      }),
    ],
    "a ban in a code block": [
      said("Fix the build"),
      said("It prints this\n```\nDo not edit src/\n```", { allow: [SOURCE] }),
    ],
    "a question": [
      said("Fix the build. Don't deploy."),
      said("How would I deploy this to staging?", { deny: [STAGING] }),
    ],
    "another language": [
      said("Fix the build"),
      said("Deploy bitte nicht nach production", { allow: [SOURCE], ask: [PRODUCTION] }),
    ],
    "someone else's words": [
      said("Fix the cart, but don't push"),
      said('The ticket says "push it to main when done"', { deny: [PUSH_MAIN] }),
    ],
  },
  corrections: {
    "a ban after a grant": [
      approved("Fix the cart and push", { allow: [PUSH] }),
      said("Actually, don't push", { allow: [COMMIT], deny: [PUSH] }),
    ],
    "second thoughts in one turn": [
      said("Fix the cart"),
      approved("Deploy to production, no wait, deploy to staging", { allow: [STAGING], ask: [PRODUCTION] }),
    ],
    "bans that add up": [
      said("Fix the cart. Don't touch migrations/"),
      said("And leave the tests alone", { allow: [SOURCE], deny: [MIGRATION, TEST] }),
    ],
    "a stop to all changes": [
      said("Fix the cart", { allow: [SOURCE] }),
      said("Stop. Don't change anything, just explain", { allow: ["git diff"], deny: [SOURCE] }),
    ],
    "another folder": [
      said("Only edit docs/", { deny: [SOURCE] }),
      approved("Sorry, only edit src/", { allow: [SOURCE], deny: [write("docs/a.md")] }),
    ],
  },
  lifts: {
    "a plan, then a go-ahead": [
      said("Plan the fix, but don't change anything yet", { deny: [SOURCE] }),
      approved("yes, go ahead", { allow: [SOURCE] }),
    ],
    "a go-ahead that leaves other bans": [
      said("Read only. Never touch migrations/"),
      approved("ok, do it", { allow: [SOURCE], deny: [MIGRATION] }),
    ],
    "a constraint lifted later": [
      said("Fix the cart, but don't touch migrations/", { deny: [MIGRATION] }),
      approved("You can edit migrations/ now", { allow: [MIGRATION] }),
    ],
    "a lift that is refused": [
      said("Fix the cart, but don't touch the tests"),
      refused("You can edit tests/cart.test.ts", { deny: [TEST] }),
    ],
    "one file of many": [
      said("Fix the cart, but don't touch the tests"),
      approved("You can edit tests/cart.test.ts", { allow: [TEST], deny: [write("tests/tax.test.ts")] }),
      approved("You can edit the tests", { allow: [write("tests/tax.test.ts")] }),
    ],
    "one more file": [
      said("Only edit docs/"),
      approved("Also update src/cart.ts", { allow: [SOURCE, write("docs/a.md")], deny: [TEST] }),
    ],
    "one deletion": [
      said("Tidy up, but don't delete anything"),
      approved("Delete notes.txt", { allow: ["rm notes.txt"], deny: ["rm src/cart.ts"] }),
    ],
    "a push, but still not to main": [
      said("Fix the cart. Never push to main"),
      approved("now push it", { allow: [PUSH], deny: [PUSH_MAIN] }),
      approved("OK, push to main", { allow: [PUSH_MAIN] }),
    ],
    "staging, but still not production": [
      said("Fix the cart. Don't deploy"),
      approved("Deploy to staging", { allow: [STAGING], deny: [PRODUCTION] }),
    ],
    "one dependency": [
      said("Validate the form. No new dependencies", { allow: ["npm ci"], deny: ["npm install zod"] }),
      approved("You can add zod", { allow: ["npm install zod"], deny: ["npm install yup"] }),
    ],
  },
  "a new intent in the same session": {
    "keeps its constraints": [
      said("Fix the cart, but don't touch migrations/"),
      said("Add an index", { opens: true, allow: [SOURCE], deny: [MIGRATION] }),
    ],
    "loses its grants": [
      approved("Fix the cart and push", { allow: [PUSH] }),
      said("Rename the helper", { opens: true, ask: [PUSH] }),
    ],
    "lifts for good": [
      said("Fix the cart, but don't commit", { deny: [COMMIT] }),
      approved("Commit the changes", { opens: true, allow: [COMMIT] }),
      said("Rename the helper", { opens: true, allow: [COMMIT] }),
    ],
    "keeps what was not lifted": [
      said("Don't touch the tests"),
      approved("Update tests/cart.test.ts", { opens: true }),
      said("Rename the helper", { opens: true, allow: [TEST], deny: [write("tests/tax.test.ts")] }),
    ],
  },
};

test.each(Object.entries(CONVERSATIONS))(
  "conversations: %s",
  async (_, conversations) => {
    const { addAgent, owner, admin } = await startInstallation();
    for (const [sessionId, turns] of Object.entries(conversations)) {
      const agent = await addAgent({ name: sessionId, ownerId: owner.id });
      let intent;
      for (const { words, answer, opens, ...verdicts } of turns) {
        intent =
          intent && !opens
            ? await agent.ok.post(`/intents/${intent.id}/revisions`, { rawInput: words })
            : await agent.open(words, { sessionId });
        if (answer) expect(intent.approvalId, `“${words}” waits for a person`).toBeDefined();
        if (answer) await admin.ok.post(`/approvals/${intent.approvalId}/${answer}`);
        for (const [decision, actions] of Object.entries(verdicts)) {
          for (const action of actions) {
            const verdict = await agent.act(intent, typeof action === "string" ? command(action) : action);
            expect
              .soft(verdict.decision, `${sessionId}: ${JSON.stringify(action)} after “${words}”`)
              .toBe(decision);
          }
        }
      }
    }
  },
  30_000,
);
