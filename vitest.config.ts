import { fileURLToPath } from "node:url";
import { defaultExclude, defineConfig } from "vitest/config";

/** By mode: suites that take too long for `npm test`, and have a command of their own. */
const APART: Record<string, string> = {
  cluster: "tests/cluster/*.test.ts",
  faults: "tests/faults/*.test.ts",
  fuzz: "tests/fuzz/*.test.ts",
  package: "tests/package/*.test.ts",
  slow: "tests/slow/*.test.ts",
};

/** Left out of `npm test` too, but kept beside their like, so that those in `tests/api` also run on PostgreSQL. */
const SLOW_ELSEWHERE = "tests/*/*.slow.test.ts";

/** By mode: suites that run again, with each installation on PostgreSQL. */
const ON_POSTGRES: Record<string, string[]> = {
  postgres: ["tests/{api,cluster}/*.test.ts"],
  "postgres-slow": [
    "tests/slow/{access,finder,home,learning,references,reports,rollouts,streams,tallies,world-model-changes}.test.ts",
  ],
};

/** What `--mode coverage` measures over the quick suite and `SLOW_ELSEWHERE`. Each part must reach the floor by itself. */
const MEASURED = ["lib/engine/**/*.ts", "lib/features/{intents,approvals}/**/*.ts"];
const FLOOR = { lines: 90, branches: 85, functions: 100 };

export default defineConfig(({ mode }) => ({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    ...(mode in APART
      ? { include: [APART[mode] ?? "", ...(mode === "slow" ? [SLOW_ELSEWHERE] : [])] }
      : {
          include: ["{app,components,lib,scripts,tests}/**/*.test.{ts,tsx}"],
          exclude: [
            ...defaultExclude,
            ...Object.values(APART),
            ...(mode === "coverage" ? [] : [SLOW_ELSEWHERE]),
          ],
        }),
    ...(mode in ON_POSTGRES && {
      include: ON_POSTGRES[mode],
      exclude: defaultExclude,
      globalSetup: "tests/support/postgres-setup.ts",
    }),
    maxWorkers: "100%",
    // No test mocks a module, and loading the server afresh for each file would take a sixth of the run.
    isolate: false,
    testTimeout: mode in ON_POSTGRES || mode === "coverage" ? 180_000 : 60_000,
    hookTimeout: 60_000,
    coverage: {
      enabled: mode === "coverage",
      include: MEASURED,
      reporter: ["text-summary", "html"],
      thresholds: Object.fromEntries(MEASURED.map((files) => [files, FLOOR])),
    },
  },
}));
