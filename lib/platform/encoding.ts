/** By the byte-order mark: Windows PowerShell's `>` writes UTF-16. */
export function encodingOf(start: Buffer): string {
  const mark = start.toString("hex", 0, 2);
  return mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8";
}
