import type { Members } from "./messages";

const BEAT_MS = 5000;
/** Progress must rise, and the server's own starts at 0 or 1. */
const STEP = 1e-6;

/** Keeps a client waiting while its call is held, and makes the server's later progress follow on. */
export class Heartbeat {
  private beats = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(readonly progressToken: string | number) {}

  start(message: string, notify: (text: string) => void): void {
    const beat = (): void => {
      const params = { progressToken: this.progressToken, progress: ++this.beats * STEP, message };
      notify(JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params }));
    };
    beat();
    this.timer = setInterval(beat, BEAT_MS);
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** Nothing when the server's progress is above the heartbeat's already. */
  raise(params: Members): Members | undefined {
    const isBehind = typeof params.progress === "number" && params.progress <= this.beats * STEP;
    return isBehind ? { ...params, progress: ++this.beats * STEP } : undefined;
  }
}
