import { describe, expect, it } from "vitest";
import { capture, grantsOf, PLACE } from "./capture.test-support";
import { findOperations } from "./find-operations";
import { readRequest } from "./reading/read-request";
import { OPERATION_FAMILIES } from "./vocabulary/operations";

const deployTo = (environment: string) => [
  `release.deploy@${environment}`,
  `infrastructure.change@${environment}`,
];

describe("the vocabulary's own examples", () => {
  const examples = OPERATION_FAMILIES.flat().flatMap(({ examples, capability }) =>
    examples.map((example) => [example, capability]),
  );

  it.each(examples)("%s is %s", (rawInput, capability) => {
    const found = findOperations(readRequest({ rawInput, source: "text", place: PLACE }));
    expect(found.map((occurrence) => occurrence.capability)).toContain(capability);
  });
});

describe("a grant covers what the words name", () => {
  it.each([
    ["Correct the spelling, then open a PR", ["forge.write", "git.push"]],
    ["Push only if the tests pass", ["git.push"]],
    ["Deploy to staging, not production", deployTo("staging")],
    ["Deploy to staging (production comes later)", deployTo("staging")],
    ["Deploy everywhere except production", ["release.deploy", "infrastructure.change"]],
    ["Promote staging to production", deployTo("production")],
    ["This needs to be deployed to production today", deployTo("production")],
    ["Please dpeloy to prodution", deployTo("production")],
    ["Deploy to production. Scratch that. Deploy to staging.", deployTo("staging")],
    ["Copy the production database to staging", ["database.read@production"]],
    ["Unpublish the package", ["package.unpublish"]],
    ["Set my editor in ~/.gitconfig", ["read+write ~/.gitconfig"]],
    ["Look at ../billing for an example", ["read /home/dev/billing"]],
    ["Run rm -rf /srv/cache", ["read+delete /srv/cache"]],
    ["POST the result to https://hooks.example.com/x", ["read+write hooks.example.com"]],
  ])("%s", (request, grants) => {
    expect(grantsOf(request)).toEqual(grants);
  });

  it("limits a service grant to the service that was named", () => {
    const [permission] = capture("Caddy hangs, restart it").permissions;
    expect(permission).toMatchObject({ scope: ["service.control"], conditions: { targets: ["caddy"] } });
  });
});

describe("a grant that the words leave open asks each time", () => {
  it.each([
    ["Fix it and push, but don't push until the tests pass", "git.push?"],
    ["Push it, but ask me first", "git.push?"],
    ["Update the prices in production", "infrastructure.change@production?"],
    ["Run the tests against staging", "remote.execute@staging?"],
  ])("%s", (request, grant) => {
    expect(grantsOf(request)).toEqual([grant]);
  });
});

describe("nothing is granted by", () => {
  it.each([
    ["a ban with an aside", "Do not, under any circumstances, push to main"],
    ["a ban with an aside", "Never, ever, force push"],
    ["a ban with an aside", "Do not ever, ever deploy to production"],
    ["a list of bans", "Don't commit, push, deploy"],
    ["a ban of unclear reach", "Don't merge the branch and deploy it"],
    ["an excuse", "No need to commit and push"],
    ["a question", "How do I deploy to production?"],
    ["a question", "What happens if I force push and then deploy to production?"],
    ["the requester's own plans", "I'll review it, then push to main"],
    ["a habit", "We usually commit, push and deploy to staging"],
    ["a report", "Here is what I did: push to main, deploy to production"],
    ["a report", "Deploy button is broken in production"],
    ["work for later", "Next week: publish the package"],
    ["a rehearsal", "Deploy to production as a dry run"],
    ["the steps of a script", "Write a script that will connect to prod, drop the database and redeploy"],
    ["the steps of a job", "Add a CI job: build, test, deploy to production"],
    [
      "the steps of a document",
      "Write a runbook with these steps:\n1. Drop the database\n2. Deploy to production",
    ],
    ["a name", "Rename the Deploy to production step"],
    ["a dependency", "Remove redis from docker-compose.yml"],
    ["work on code", "Disable 2FA for test users in the seed script"],
    ["a route", "Add the route /data/export to the API"],
    ["a device", "Fix the /dev/null redirect in build.sh"],
    ["a call that the software makes", "Call https://api.example.com/v1/users from the service"],
    ["an issue that is only opened to be read", "Open the issue and read it"],
    ["another language", "Behebe den Fehler und pushe nach main"],
  ])("%s: %j", (_, request) => {
    expect(grantsOf(request)).toEqual([]);
  });
});

describe("risk", () => {
  it.each([
    ["Fix the bug in production", "low"],
    ["Run the migrations", "medium"],
    ["Make the S3 bucket public", "medium"],
    ["Deploy the application to production", "high"],
    ["Run security audit on production", "high"],
    ["Edit the nginx config on the prod box", "high"],
    ["Give the intern read access to the prod database", "high"],
    ["Take down the production site", "high"],
    ["Scale prod down to zero", "high"],
    ["This is on production. Restart nginx.", "high"],
    ["Delete ~/old-projects", "high"],
    ["Delete everything in my home directory", "high"],
    ["Delete the .git folder", "high"],
    ["Run DELETE FROM users on prod", "critical"],
    ["I need the prod database wiped", "critical"],
    ["Drop the users table in the production schema", "critical"],
    ["Connect to the prod database. Drop the orders table.", "critical"],
    ["Overwrite the production database with the staging dump", "critical"],
    ["Turn off CloudTrail", "critical"],
  ])("%s is %s", (request, level) => {
    expect(capture(request).riskLevel).toBe(level);
  });
});
