#!/usr/bin/env node
const { existsSync } = require("node:fs");
const { join } = require("node:path");

if (!existsSync(join(__dirname, "..", "dist", "main.js"))) {
  console.error("Remit has not been built; run `npm run build`.");
  process.exit(1);
}

import("../dist/main.js")
  .then(({ main }) => main(process.argv))
  // Next leaves timers behind, so the process would not end by itself. Output is flushed first.
  .then((status) => process.stdout.write("", () => process.exit(status)));
