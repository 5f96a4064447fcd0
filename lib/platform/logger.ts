import { redactText } from "./redaction/redact";

export interface Logger {
  error(message: string, cause: unknown): void;
}

/** One redacted JSON line for each fault, on standard error. */
export const stderrLogger: Logger = {
  error(message, cause) {
    const detail = cause instanceof Error ? (cause.stack ?? cause.message) : String(cause);
    const line = { time: new Date().toISOString(), level: "error", message, cause: redactText(detail) };
    process.stderr.write(`${JSON.stringify(line)}\n`);
  },
};
