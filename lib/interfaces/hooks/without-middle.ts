const GAP = "\n[…]\n";

/** People put their own words before or after what they paste, so an overlong prompt keeps both ends. */
export function withoutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const kept = Math.floor((maxChars - GAP.length) / 2);
  return text.slice(0, kept) + GAP + text.slice(-kept);
}
