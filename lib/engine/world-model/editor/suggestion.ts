export interface Suggestion {
  label: string;
  kind: "key" | "value" | "variable" | "method";
  about?: string;
  /** What to write, if not the label. */
  insert?: string;
}

export interface Suggestions {
  /** What has been typed so far, which a suggestion replaces. */
  typed: string;
  options: Suggestion[];
}
