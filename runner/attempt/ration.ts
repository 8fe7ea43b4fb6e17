import { formatBytes } from "@/lib/formats/wording";

/** What is kept whole of each source in an attempt, from its beginning. */
export const LOG_LIMIT_BYTES = 8 * 1024 * 1024;
/** Past the limit, what is kept of each period's output: its end, which says how the work stands, or why it failed. */
export const LOG_TAIL_BYTES = 16 * 1024;
export const LOG_TAIL_PERIOD_SEC = 30;

const REACHED =
  `\n[The log limit of ${formatBytes(LOG_LIMIT_BYTES)} is reached. The command goes on, and ` +
  `the last ${formatBytes(LOG_TAIL_BYTES)} of every ${LOG_TAIL_PERIOD_SEC} s are kept.]\n`;

/** Turns one source's bytes into the text that is kept of them. */
export class Ration {
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private announced = false;
  private tail = Buffer.alloc(0);
  private over = 0;
  private atLineStart = true;

  constructor(private spent = 0) {}

  /** Whether it holds bytes for the next excerpt. */
  get holding(): boolean {
    return this.over > 0;
  }

  take(chunk: Buffer): string {
    const kept = chunk.subarray(0, Math.max(0, LOG_LIMIT_BYTES - this.spent));
    this.spent += kept.length;
    const text = this.decoder.decode(kept, { stream: true });
    if (kept.length === chunk.length) return text;

    const rest = chunk.subarray(kept.length);
    this.over += rest.length;
    this.tail = Buffer.concat([this.tail, rest.subarray(-LOG_TAIL_BYTES)]).subarray(-LOG_TAIL_BYTES);
    if (this.announced) return text;
    this.announced = true;
    return text + REACHED;
  }

  /** What it holds, after a line that counts what was left out. `last` says that the command has ended. */
  excerpt(last: boolean): string {
    let { tail } = this;
    let gap = "";
    if (this.over > tail.length) {
      this.decoder.decode();
      tail = tail.subarray(
        Math.max(
          0,
          tail.findIndex((byte) => (byte & 0xc0) !== 0x80),
        ),
      );
      const leftOut = `${this.over - tail.length} bytes were left out`;
      gap = `${this.atLineStart ? "" : "\n"}[${leftOut}. The output ${last ? "ends" : "goes on"}:]\n`;
    }
    if (tail.length > 0) this.atLineStart = tail.at(-1) === 0x0a;
    this.tail = Buffer.alloc(0);
    this.over = 0;
    return gap + this.decoder.decode(tail, { stream: !last });
  }
}
