export function runHook(): void {
  process.stderr.write("Remit's hook is not available in this build.\n");
  process.exitCode = 2;
}
