/** Remit's own sentences, as they are added to an output. */
export function asRemarks(notes: readonly string[]): string {
  return notes.map((note) => `\n[remit] ${note}`).join("");
}

/** Keeps the first `limit` bytes of a stream, and says so when there were more. */
export class BoundedOutput {
  private readonly chunks: Buffer[] = [];
  private seen = 0;

  constructor(
    private readonly limit: number,
    private readonly onKept?: (chunk: Buffer) => void,
  ) {}

  get overflowed(): boolean {
    return this.seen > this.limit;
  }

  add(chunk: Buffer): void {
    if (this.seen < this.limit) {
      const kept = chunk.subarray(0, this.limit - this.seen);
      this.chunks.push(kept);
      this.onKept?.(kept);
    }
    this.seen += chunk.length;
  }

  /** `notes` are Remit's own remarks, each put on a line of its own at the end. */
  text(...notes: string[]): string {
    const remarks = this.overflowed ? [`Output was cut at ${this.limit} bytes.`, ...notes] : notes;
    return Buffer.concat(this.chunks).toString() + asRemarks(remarks);
  }
}
