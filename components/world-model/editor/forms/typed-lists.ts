/** People also list things with commas. Those in a glob's braces stay. */
export const itemsIn = (lines: string[]): string[] =>
  lines.flatMap((line) => line.split(/,(?![^{]*\})/).map((item) => item.trim())).filter(Boolean);

export const pathsIn = (lines: string[]): string[] =>
  itemsIn(lines).map((path) => path.replaceAll("\\", "/"));
