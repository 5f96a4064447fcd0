"use client";

import type { ReactNode } from "react";
import { LiveOutput } from "./live-output";
import { Readings } from "./readings";

/** For a command that the server runs: its output while it does, and then what it used. */
export function RunMonitor({ actionId, running }: { actionId: string; running: boolean }): ReactNode {
  return running ? <LiveOutput actionId={actionId} /> : <Readings actionId={actionId} />;
}
