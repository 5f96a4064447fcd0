import { excerpt } from "../marks";
import { PART } from "../parts";
import type { ToolCall, ToolFamily } from "./tool-call";

/** The tools of GitHub's and GitLab's servers. */
const READS = /^(?:(?:get|list|search)_\w+|issue_read|pull_request_read)$/;
const CREATES = /^(?:create_(?:issue|pull_request|merge_request)|fork_repository)$/;
const EDITS = /^(?:update_(?:issue|pull_request|merge_request)|issue_write)$/;
const COMMENTS =
  /^(?:add_(?:issue_comment|comment_to_pending_review|reply_to_pull_request_comment)|create_(?:issue_|merge_request_)?note|(?:create|submit_pending)_pull_request_review|pull_request_review_write)$/;
const MERGES = /^merge_(?:pull|merge)_request$/;
const COMMITS = /^(?:push_files|create_or_update_file|delete_file|create_branch)$/;

function repositoryOf(call: ToolCall): string | undefined {
  const [owner, repository] = [call.text("owner"), call.text("repo")];
  return owner && repository ? `${owner}/${repository}` : call.text("project_id");
}

function partOf(call: ToolCall): string | undefined {
  const { tool } = call;
  if (CREATES.test(tool) || (tool === "issue_write" && call.text("method") === "create"))
    return PART.creating;
  if (EDITS.test(tool))
    return /^close/i.test(call.text("state", "state_event") ?? "") ? PART.closing : PART.editing;
  if (COMMENTS.test(tool))
    return /^approve/i.test(call.text("event") ?? "") ? PART.approving : PART.commenting;
  return undefined;
}

/** A tracker has tools of the same names, but they name no repository. */
export const forgeTools: ToolFamily = (call) => {
  const { tool, effects } = call;
  const repository = repositoryOf(call);
  const isForge = "repo" in call.given || /git(?:hub|lab|ea)/i.test(call.server);
  if (repository === undefined || !isForge) return false;
  const number = call.text("issue_number", "pullNumber", "pull_number", "issue_iid", "merge_request_iid");
  const numbered = number === undefined ? [] : [PART.numbered(excerpt(number))];
  const part = partOf(call);

  if (part !== undefined) {
    call.use("write", true);
    const parts = part === PART.closing || part === PART.approving ? [part, ...numbered] : [part];
    effects.add({
      kind: "capability",
      name: "forge.write",
      target: excerpt(repository),
      parts,
      tool: call.target,
    });
  } else if (MERGES.test(tool)) {
    call.use("write", true);
    effects.capability("forge.merge", repository, undefined, numbered);
  } else if (COMMITS.test(tool)) {
    // Leave to push means the workspace's own remote, and this may be any repository.
    call.use("write");
    const target = excerpt(call.text("branch") ?? "…");
    effects.add({ kind: "capability", name: "git.push", target, tool: call.target });
  } else if (READS.test(tool) && !/secret|_(?:and|or)_/.test(tool)) {
    call.use("read");
    effects.capability("forge.read");
  } else return false;
  return true;
};
