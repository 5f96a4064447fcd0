/** Resolves at Ctrl-C or SIGTERM. Later signals are ignored, as npm passes on a second copy of each. */
export function untilInterrupted(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve());
  });
}
