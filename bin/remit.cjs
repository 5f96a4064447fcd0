#!/usr/bin/env node
const isHook = process.argv[2] === "hook";

if (!require("node:fs").existsSync(`${__dirname}/../dist/${isHook ? "hook.cjs" : "main.js"}`)) {
  console.error("Remit has not been built; run `npm run build`.");
  // To an agent's client, only 2 means "do not run the tool".
  process.exit(isHook ? 2 : 1);
}

if (isHook) {
  // It runs before each tool call, so it loads nothing else.
  require("../dist/hook.cjs").runHook(process.argv.slice(3));
} else {
  import("../dist/main.js")
    .then(({ main }) => main(process.argv))
    // Next leaves timers behind, so the process would not end by itself. Output is flushed first.
    .then((status) => process.stdout.write("", () => process.exit(status)));
}
