import type { Call } from "../shell/call";
import type { Program } from "./program";

/** Sets up a folder, which some options empty first. */
export function scaffold(call: Call): void {
  const [folder] = call.operands;
  call.opaque();
  if (folder === undefined) return;
  if (call.has("--overwrite", "--clear")) call.delete(folder, true);
  else if (!call.isInWorkspace(folder)) call.write(folder);
}

export const SCAFFOLDERS: Program[] = [
  {
    names: "create-vite create-vue create-next-app create-react-app create-astro",
    valued: "-t --template -e --example --import-alias",
    does: scaffold,
    examples: {
      "npm create vite@latest . -- --overwrite": "opaque, delete -r .",
      "npx create-vite app -t react": "opaque",
    },
  },
  {
    names: "venv virtualenv",
    valued: "-p --python --prompt",
    does: scaffold,
    examples: { "python -m venv .venv": "opaque", "uv venv --clear ~/work": "opaque, delete -r ~/work" },
  },
];
