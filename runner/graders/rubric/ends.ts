import { gapOf } from "./files";

/** The start and the end of an output of any length. */
export class Ends {
  private readonly start: Buffer;
  /** A ring. */
  private readonly end: Buffer;
  private total = 0;

  constructor(private readonly half: number) {
    this.start = Buffer.alloc(half);
    this.end = Buffer.alloc(half);
  }

  add(chunk: Buffer): void {
    for (let at = 0; at < chunk.length;) {
      const copied = chunk.copy(this.total < this.half ? this.start : this.end, this.total % this.half, at);
      at += copied;
      this.total += copied;
    }
  }

  toString(): string {
    const { start, end, half, total } = this;
    if (total <= 2 * half) return Buffer.concat([start, end], total).toString();
    const [older, newer] = [end.subarray(total % half), end.subarray(0, total % half)];
    return start.toString() + gapOf(total - 2 * half) + Buffer.concat([older, newer]).toString();
  }
}
