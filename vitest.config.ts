import { fileURLToPath } from "node:url";
import { defaultExclude, defineConfig } from "vitest/config";

/** These install the package from scratch, which takes minutes, so they have a command of their own. */
const PACKAGE_TESTS = "tests/package/*.test.ts";

export default defineConfig(({ mode }) => ({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    ...(mode === "package"
      ? { include: [PACKAGE_TESTS] }
      : {
          include: ["{app,components,lib,scripts,tests}/**/*.test.{ts,tsx}"],
          exclude: [...defaultExclude, PACKAGE_TESTS],
        }),
    maxWorkers: "100%",
    // No test mocks a module, and loading the server afresh for each file would take a sixth of the run.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    coverage: { include: ["lib/**"], exclude: ["**/generated/**"] },
  },
}));
