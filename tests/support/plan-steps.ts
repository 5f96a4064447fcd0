import { fileAction } from "./actions";

/** A step that writes `ID.txt`, and checks that it is there. */
export const writing = (id, more = {}) => ({
  id,
  owns: [`${id}.txt`],
  actions: [fileAction("write", `${id}.txt`, id)],
  check: fileAction("read", `${id}.txt`),
  ...more,
});

/** A command that goes on once a file of this name is in the workspace. */
export const untilThereIs = (name) => `until [ -e ${name} ]; do sleep 0.02; done`;
