export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

export interface FormValues {
  text: (name: string) => string;
  /** Undefined when it was left empty. */
  optional: (name: string) => string | undefined;
  lines: (name: string) => string[];
  all: (name: string) => string[];
}

export function valuesOf(data: FormData): FormValues {
  const all = (name: string): string[] => data.getAll(name).filter((value) => typeof value === "string");
  const text = (name: string): string => all(name)[0] ?? "";
  return {
    all,
    text,
    optional: (name) => text(name).trim() || undefined,
    lines: (name) => linesOf(text(name)),
  };
}
