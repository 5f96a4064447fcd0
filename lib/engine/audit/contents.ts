export const FRAMEWORKS = ["soc2", "iso42001", "eu-ai-act", "nist-ai-rmf"] as const;
export type Framework = (typeof FRAMEWORKS)[number];

export const FRAMEWORK_NAMES: Record<Framework, string> = {
  soc2: "SOC 2",
  iso42001: "ISO/IEC 42001",
  "eu-ai-act": "EU AI Act",
  "nist-ai-rmf": "NIST AI RMF",
};

export const FORMATS = ["pdf", "xlsx", "csv", "jsonl", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

export const FORMAT_NAMES: Record<Format, string> = {
  pdf: "PDF",
  xlsx: "XLSX",
  csv: "CSV",
  jsonl: "JSONL",
  markdown: "Markdown",
};

export const CADENCES = ["daily", "weekly", "monthly", "quarterly"] as const;
export type Cadence = (typeof CADENCES)[number];

export const CADENCE_NAMES: Record<Cadence, string> = {
  daily: "Each day",
  weekly: "Each week",
  monthly: "Each month",
  quarterly: "Each quarter",
};

/** What an export holds besides its events. */
export interface Contents {
  frameworks: Framework[];
  formats: Format[];
  /** In which times are shown to people. */
  timeZone: string;
  /** The same seed draws the same sample from the same period. */
  sampleSeed: string;
  /** Of each population. */
  sampleSize: number;
}

export function describeContents({ frameworks, formats }: Pick<Contents, "frameworks" | "formats">): string {
  if (formats.length === 0) return "Events only";
  const reports = frameworks.map((name) => FRAMEWORK_NAMES[name]).join(", ") || "Tables";
  return `${reports} as ${formats.map((name) => FORMAT_NAMES[name]).join(", ")}`;
}
