import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { checkWorldModel } from "@/lib/engine/world-model/check-world-model";
import { HELP_GROUPS } from "@/lib/interfaces/cli/help-groups";
import { buildProgram } from "@/lib/interfaces/cli/main";
import { anchorOf } from "@/scripts/docs/markdown";
import { generate, REFERENCES } from "@/scripts/docs/references";
import { listOperations } from "@/scripts/docs/routes-page";
import { SETTINGS } from "@/scripts/docs/settings-page";
import { commandLinesOf, faultIn } from "./support/docs/command-lines";
import { NOT_RUN, RUN } from "./support/docs/examples";
import { fencesOf, PAGES, proseOf, read, spansOf } from "./support/docs/pages";
import { startInstallation } from "./support/installation";
import { PROJECT_ROOT } from "./support/remit-process";

/** The text of each file of code in these folders, but for tests and generated code. */
const sourcesIn = (...folders) =>
  folders.flatMap((folder) =>
    readdirSync(path.join(PROJECT_ROOT, folder), { recursive: true })
      .filter((name) => /\.(?:tsx?|cjs)$/.test(name) && !/\.test\.|generated\//.test(name))
      .map((name) => read(path.join(folder, name))),
  );

const namesIn = (texts, pattern) => [...new Set(texts.flatMap((text) => text.match(pattern) ?? []))].sort();

test.each(Object.keys(REFERENCES))("%s is what `npm run docs` would write", async (file) => {
  expect(read(file)).toBe(await generate(file));
});

test("the settings reference has the variables that the code names, and no others", () => {
  const sources = sourcesIn("app", "bin", "components", "lib");
  const constants = namesIn(sources, /(?<=const )REMIT_\w+/g);
  const variables = namesIn(sources, /\bREMIT_\w*[A-Z\d]\b/g).filter((name) => !constants.includes(name));
  expect(Object.values(SETTINGS).flatMap(Object.keys).sort()).toEqual(variables);
});

test("the limits reference draws on every table of limits in the code", () => {
  const drawnOn = namesIn(sourcesIn("scripts/docs/limits"), /\w+_LIMITS\b/g);
  const tables = namesIn(sourcesIn("lib"), /(?<=export const )\w+_LIMITS\b/g);
  expect(tables.length).toBeGreaterThan(40);
  expect(tables.filter((name) => !drawnOn.includes(name))).toEqual([]);
});

test("each command is in one group of the help", () => {
  expect(buildProgram().commands.map((command) => command.name())).toEqual(Object.values(HELP_GROUPS).flat());
});

const linksOf = (page) =>
  [
    ...proseOf(page)
      .replace(/`[^`]+`/g, "")
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ].map(([, file, anchor]) => ({ page, target: file ? path.join(path.dirname(page), file) : page, anchor }));

test("every link and picture exists, and so does every heading that a link names", () => {
  const anchorsOf = (page) =>
    [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
  const leadsNowhere = ({ target, anchor }) =>
    !existsSync(path.join(PROJECT_ROOT, target)) ||
    (anchor !== undefined && !anchorsOf(target).includes(anchor));
  const links = PAGES.flatMap(linksOf);
  expect(links.length).toBeGreaterThan(PAGES.length);
  expect(links.filter(leadsNowhere)).toEqual([]);
});

test("the manual's contents list every page", () => {
  const listed = ["docs/README.md", ...linksOf("docs/README.md").map(({ target }) => target)];
  expect(PAGES.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});

test("the real parser takes every `remit` command in the manual", () => {
  expect(faultIn({ args: ["pause", "--every"], whole: false })).toContain("--every");
  expect(faultIn({ args: ["intents", "show"], whole: true })).toContain("intent");
  const lines = PAGES.filter((page) => !(page in REFERENCES)).flatMap((page) =>
    commandLinesOf(page).map((line) => ({ page, line: line.args.join(" "), fault: faultIn(line) })),
  );
  expect(lines.length).toBeGreaterThan(200);
  expect(lines.filter(({ fault }) => fault)).toEqual([]);
});

test("every button and page that a guide names is in the panel", () => {
  const panel = sourcesIn("app", "components").join("\n");
  const names = namesIn(
    PAGES.filter((page) => page.startsWith("docs/guides/")).map(proseOf),
    /\*\*[^*]+\*\*/g,
  ).map((bold) => bold.slice(2, -2).replace(/\s+/g, " "));
  expect(names.length).toBeGreaterThan(40);
  // A dialog's button may get its ellipsis from the component.
  expect(names.filter((name) => !panel.includes(name.replace(/…$/, "")))).toEqual([]);
});

test("the architecture names every feature", () => {
  const layout = fencesOf("docs/architecture.md").find(({ text }) => text.includes("features/")).text;
  const features = readdirSync(path.join(PROJECT_ROOT, "lib/features")).filter((name) => !name.includes("."));
  expect(features.filter((name) => !layout.split(/[\s,]+/).includes(name))).toEqual([]);
});

test("every route in the manual is one that the server has", () => {
  const routes = [
    ...listOperations().map(({ method, path }) => `${method} ${path}`),
    ...["/healthz", "/readyz", "/metrics"].map((path) => `GET ${path}`),
    "POST /v1/traces",
  ].map((route) => new RegExp(`^${route.replace(/:\w+/g, "[^/]+")}$`));
  const named = PAGES.flatMap((page) => [
    ...spansOf(page).flatMap((span) => {
      const [, method, route] = /^(GET|POST|PATCH|PUT|DELETE) (?:\/api\/v1)?(\/[^\s?]*)/.exec(span) ?? [];
      return method ? [{ page, route, methods: [method] }] : [];
    }),
    ...[...read(page).matchAll(/\$REMIT_URL\/api\/v1(\/[^\s"?]+)/g)].map(([, route]) => ({
      page,
      route,
      methods: ["GET", "POST"],
    })),
  ]);
  const exists = ({ route, methods }) =>
    methods.some((method) => routes.some((each) => each.test(`${method} ${route}`)));
  expect(named.length).toBeGreaterThan(routes.length);
  expect(named.filter((each) => !exists(each))).toEqual([]);
});

test("every example is run by a test, or has a reason why not", () => {
  const entries = [...Object.values(RUN), ...Object.values(NOT_RUN)].flat();
  // A block with no language is a diagram.
  const examples = PAGES.flatMap(fencesOf).filter(({ language }) => language);
  const standsFor = (entry, { page, text }) => {
    const [name, ...words] = entry.replace(/ ×\d+$/, "").split(": ");
    return page === path.join("docs", `${name}.md`) && text.includes(words.join(": "));
  };
  expect(
    examples.filter((example) => !entries.some((entry) => standsFor(entry, example))),
    "Add these to tests/support/docs/examples.ts",
  ).toEqual([]);
  expect(entries.filter((entry) => !examples.some((example) => standsFor(entry, example)))).toEqual([]);
  const worded = entries.filter((entry) => entry.includes(": "));
  const others = examples.filter((example) => !worded.some((entry) => standsFor(entry, example)));
  const whole = entries.filter((entry) => !worded.includes(entry));
  const withCount = (entry) => {
    const { length } = others.filter((example) => standsFor(entry, example));
    return entry.split(" ")[0] + (length === 1 ? "" : ` ×${length}`);
  };
  expect(whole, "A page has gained or lost an example").toEqual(whole.map(withCount));
  for (const [file, itsEntries] of Object.entries(RUN))
    for (const entry of itsEntries)
      expect(read(file), entry).toMatch(new RegExp(`["/]${entry.split(/[: ]/)[0]}[".]`));
});

test("the API guide's example works as printed", async () => {
  const { url, agent, workspace } = await startInstallation();
  const [, script] = /```sh\n(.*?)```/s.exec(read("docs/api.md"));
  const env = { PATH: process.env.PATH, REMIT_URL: url, REMIT_KEY: agent.secret, WORKSPACE: workspace };
  await promisify(execFile)("bash", ["-euo", "pipefail", "-c", script], { cwd: workspace, env });
  const [intent] = (await agent.ok.get("/intents")).items;
  expect(intent.status).toBe("completed");
  expect((await agent.ok.get(`/intents/${intent.id}/actions`)).items).toMatchObject([
    { decision: "allow", result: { ok: true } },
  ]);
});

test("the replay guide's file imports as printed", async () => {
  const { owner } = await startInstallation();
  const { id } = await owner.ok.post("/runs/import", /```jsonl\n(.*?)```/s.exec(read("docs/replay.md"))[1]);
  expect((await owner.ok.get(`/runs/${id}/steps`)).items).toMatchObject([{ name: "plan" }]);
});

test("the guides' world models are valid, and their change request is accepted", async () => {
  const examples = (page) => [...read(page).matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml);
  const models = ["world-model", "mcp", "gateway", "loops", "anomalies", "replay", "learning"].flatMap(
    (page) => examples(`docs/${page}.md`),
  );
  expect(models.length).toBeGreaterThan(2);
  for (const yaml of models)
    expect(checkWorldModel(yaml, { now: new Date("2027-01-04") }).problems, yaml).toEqual([]);

  const { url, agent } = await startInstallation();
  const [body] = examples("docs/changing-rules.md");
  const headers = { authorization: `Bearer ${agent.secret}` };
  const answer = await fetch(`${url}/api/v1/world-model/changes`, { method: "POST", headers, body });
  expect(await answer.json()).toMatchObject({ status: "pending", summary: "adds INV-100" });
});
