import { serveThread } from "../../../platform/thread";
import { DRAFT_TASKS } from "./draft-tasks";
import { REPLAY_TASKS } from "./replay-tasks";

const TASKS = { ...DRAFT_TASKS, ...REPLAY_TASKS };

export interface Request {
  task: keyof typeof TASKS;
  inputs: unknown[];
}

serveThread(({ task, inputs }: Request) => (TASKS[task] as (...inputs: unknown[]) => unknown)(...inputs));
