export const call = (name, input, namespace?) => ({ name, input, namespace });

/** Adds a stdio server to settings that are JSON, in the shape that most clients share. */
export const addMcpServer = (text, name, server) =>
  JSON.stringify({ ...JSON.parse(text ?? "{}"), mcpServers: { [name]: server } }, null, 2);

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");

/** The file tools of a model that changes files only by patch. Contents are one line long. */
export const byPatch = (apply) => ({
  write: (file, line) => apply(patch(`*** Add File: ${file}`, `+${line}`)),
  edit: (file, before, after) => apply(patch(`*** Update File: ${file}`, "@@", `-${before}`, `+${after}`)),
});
