import type { FileAccess } from "../effect";
import type { ToolFamily } from "./tool-call";

type PathArguments = Readonly<Record<string, readonly FileAccess[]>>;

const READS: PathArguments = { path: ["read"] };
const WRITES: PathArguments = { path: ["write"] };

/** The reference filesystem server's tools, and what each does to the paths in its arguments. */
const TOOLS = new Map<string, PathArguments>([
  ["read_file", READS],
  ["read_text_file", READS],
  ["read_media_file", READS],
  ["read_multiple_files", { paths: ["read"] }],
  ["list_directory", READS],
  ["list_directory_with_sizes", READS],
  ["directory_tree", READS],
  ["search_files", READS],
  ["get_file_info", READS],
  ["write_file", WRITES],
  ["edit_file", WRITES],
  ["create_directory", WRITES],
  ["move_file", { source: ["read", "delete"], destination: ["write"] }],
]);

export const filesystemTools: ToolFamily = (call) => {
  const parameters = Object.entries(TOOLS.get(call.tool) ?? {});
  if (!parameters.some(([name]) => name in call.given)) return false;
  for (const [name, accesses] of parameters) call.touch(name, accesses, call.tool === "move_file");
  return true;
};
