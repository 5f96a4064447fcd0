/** Calls a listener of the program's. Whether it throws or never ends, the tool call goes on as it would. */
export function tell(name: string, listener: () => unknown): void {
  new Promise((resolve) => resolve(listener())).catch((error: unknown) =>
    console.warn(`Remit: ${name} failed.`, error),
  );
}
