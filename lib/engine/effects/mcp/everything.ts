import type { ToolFamily } from "./tool-call";

const DEMONSTRATES =
  /^(?:trigger-(?:long-running-operation|(?:sampling|elicitation)-request(?:-async)?)|simulate-research-query|toggle-(?:simulated-logging|subscriber-updates))$/;

/** The reference "everything" server's tools that only show what the protocol can do, and change nothing beyond it. */
export const everythingTools: ToolFamily = (call) => {
  if (!DEMONSTRATES.test(call.tool)) return false;
  call.use("read");
  return true;
};
