import { StringDecoder } from "node:string_decoder";
import { redactText } from "./redact";

const KEY_MARKER = /-----(?:BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(END ))/g;
/** A line after which a secret may follow that is known only by it: a continued command, or a `.netrc` entry. */
const LEADS_ON = /(?:\\|\b(?:machine|login) \S{1,200}\s{0,10})$/;
const LEAD_CHARS = 256;

/**
 * Redacts bytes that come in pieces as `redactText` would their whole, wherever they were split. It gives out
 * only whole lines, and holds back those that a later line could give a meaning, such as a key without its end.
 */
export class StreamRedactor {
  private readonly decoder = new StringDecoder("utf8");
  private pending = "";
  /** How much of `pending` has been read, line by line. */
  private scanned = 0;
  private isInKey = false;

  add(chunk: Buffer): void {
    this.pending += this.decoder.write(chunk);
  }

  /** What can be shown now, stopping at the first safe place past `enoughChars`. Empty when there is none. */
  take(enoughChars = Infinity): string {
    const { pending } = this;
    let safe = 0;
    while (safe < enoughChars) {
      const end = pending.indexOf("\n", this.scanned);
      if (end < 0) break;
      for (const [, closes] of pending.slice(this.scanned, end).matchAll(KEY_MARKER)) this.isInKey = !closes;
      this.scanned = end + 1;
      const lead = pending.slice(Math.max(safe, end - LEAD_CHARS), end);
      if (!this.isInKey && !LEADS_ON.test(lead)) safe = this.scanned;
    }
    this.pending = pending.slice(safe);
    this.scanned -= safe;
    return redactText(pending.slice(0, safe));
  }
}
