import { canOnFirst, type Program } from "./program";

export const REMIT: Program[] = [
  {
    names: "remit remit-control remit.cjs remit.js remit.mjs",
    valued: "--url --key --data-dir",
    does: canOnFirst("remit.control"),
    examples: {
      "remit hook claude-code PreToolUse": "remit.control:hook",
      "./node_modules/.bin/remit approve 7": "remit.control:approve",
      "npx -y remit-control@latest serve --port 1": "remit.control:serve",
      "pnpm dlx remit-control connect": "remit.control:connect",
      "node node_modules/remit-control/bin/remit.cjs hook": "remit.control:hook",
    },
  },
];
