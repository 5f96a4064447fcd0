import { fileURLToPath } from "node:url";
import { defaultExclude, defineConfig } from "vitest/config";

/** By mode: suites that take too long for `npm test`, and have a command of their own. */
const APART: Record<string, string> = { package: "tests/package/*.test.ts", slow: "tests/slow/*.test.ts" };

export default defineConfig(({ mode }) => ({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    ...(mode in APART
      ? { include: [APART[mode] ?? ""] }
      : {
          include: ["{app,components,lib,scripts,tests}/**/*.test.{ts,tsx}"],
          exclude: [...defaultExclude, ...Object.values(APART)],
        }),
    maxWorkers: "100%",
    // No test mocks a module, and loading the server afresh for each file would take a sixth of the run.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    coverage: { include: ["lib/**"], exclude: ["**/generated/**"] },
  },
}));
