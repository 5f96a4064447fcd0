export const call = (name, input, namespace?) => ({ name, input, namespace });

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");

/** The file tools of a model that changes files only by patch. Contents are one line long. */
export const byPatch = (apply) => ({
  write: (file, line) => apply(patch(`*** Add File: ${file}`, `+${line}`)),
  edit: (file, before, after) => apply(patch(`*** Update File: ${file}`, "@@", `-${before}`, `+${after}`)),
});
