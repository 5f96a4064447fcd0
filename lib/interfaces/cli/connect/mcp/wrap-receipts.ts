// What the settings cannot tell: which projects' files this person wrapped, and which servers had no `args`.
// It holds only names, as a copy of the settings would hold their secrets.
import { z } from "zod";
import { applyChange, readText } from "../file-changes";
import { receiptsFile, type Site } from "../settings/installation";

const receiptsSchema = z.record(z.string(), z.object({ hadNoArgs: z.array(z.string()) }));
type Receipts = z.infer<typeof receiptsSchema>;

/** By file. Without them a person's own servers are still unwrapped, so damaged ones stop nothing. */
export function readWrapReceipts(site: Site): Receipts {
  try {
    return receiptsSchema.parse(JSON.parse(readText(receiptsFile(site, "wrapped"), Infinity) ?? ""));
  } catch {
    return {};
  }
}

export function saveWrapReceipt(site: Site, file: string, receipt: Receipts[string] | undefined): void {
  const earlier = readWrapReceipts(site);
  const [before, after] = [earlier, { ...earlier, [file]: receipt }]
    .map((receipts) => JSON.stringify(receipts))
    .map((text) => (text === "{}" ? undefined : text));
  applyChange({ file: receiptsFile(site, "wrapped"), before, after, readers: "secret" });
}
