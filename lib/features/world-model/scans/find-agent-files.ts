import { PathSet } from "../../../engine/policy/matching/path-set";
import { literalReach } from "../../../engine/policy/matching/path-shape";
import { withoutPlaceholder } from "../../../engine/world-model/placeholders";
import type { WorldModel } from "../../../engine/world-model/world-model";
import type { WorkspaceHost } from "../../../platform/workspace/workspace-host";
import { GOVERNANCE_LIMITS } from "../limits";

/** Where agents' clients and memory tools keep instructions and notes, in any folder of a workspace. */
const AGENT_FILES = new PathSet([
  "**/{AGENT,AGENTS,AGENTS.override,CLAUDE,CLAUDE.local,GEMINI,QWEN,MEMORY}.md",
  "**/{.cursorrules,.windsurfrules,.clinerules,.roorules,.goosehints,.rules}",
  "**/.{cursor,windsurf,roo,continue,amazonq,claude}/rules",
  "**/.claude/{agents,commands,skills,memory,agent-memory}",
  "**/.{codex,gemini,opencode}/{*.md,memory,memories,skills}",
  "**/.github/{copilot-instructions.md,instructions,agents}",
  "**/{.agent,.agents,.kiro/steering,.serena/memories,memory-bank}",
]);

/** Breadth first, so that a search that is cut short has seen the top. Links are named, never followed. */
export async function findUnlistedFiles(
  host: WorkspaceHost,
  workspace: string,
  { document, paths }: WorldModel,
): Promise<{ unlisted: string[]; complete: boolean }> {
  const anchors = { workspace, home: workspace };
  const listed = new PathSet(document.agent_files.map(withoutPlaceholder));
  const [kind] = await host.kindsOf([workspace]);
  const folders = kind === "folder" ? [workspace] : [];
  const unlisted: string[] = [];
  for (let index = 0; index < Math.min(folders.length, GOVERNANCE_LIMITS.scannedFolders); index++) {
    const folder = folders[index] ?? "";
    for (const entry of await host.list(folder)) {
      const path = `${folder}/${entry.name}`;
      const reach = literalReach(path);
      if (entry.kind !== "folder") {
        if (AGENT_FILES.covers(reach, anchors) && !listed.covers(reach, anchors)) unlisted.push(path);
      } else if (entry.name !== ".git" && !paths.generated.covers(reach, anchors)) {
        folders.push(path);
      }
    }
  }
  return { unlisted, complete: kind === "folder" && folders.length <= GOVERNANCE_LIMITS.scannedFolders };
}
