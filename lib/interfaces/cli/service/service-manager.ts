import type { FileChange } from "../connect/file-changes";
import type { ServiceSettings } from "./service-settings";

/** In each file that `remit service install` writes. It touches no file without this. */
export const MARK = "Written by `remit service install`, which replaces any change.";

export interface Step {
  command: [string, ...string[]];
  /** It fails when there is nothing for it to do. */
  mayFail?: boolean;
  retries?: boolean;
}

export interface ServiceFile {
  /** As the service manager knows it, which is without `--system-root`. */
  path: string;
  /** Gives no text when these settings need no such file. */
  write(
    settings: ServiceSettings,
    user?: string,
  ): { text: string | undefined; readers: FileChange["readers"] };
}

/** How systemd or launchd runs Remit, either for one person or for the machine. */
export interface ServiceManager {
  files: ServiceFile[];
  /** Where a machine-wide service keeps its data by default. */
  systemDataDir: string;
  start: Step[];
  stop: Step[];
  afterRemoval: Step[];
  /** Sentences for the person, such as where the log is. */
  notes(settings: ServiceSettings): string[];
}
