import { type LogSource, MAX_LOG_EVENT_CHARS } from "@/lib/contracts/protocol";
import { formatBytes } from "@/lib/formats/wording";
import type { EventData } from "../portal/reporter";

/** What is kept of each source in an attempt, from its beginning. */
export const LOG_LIMIT_BYTES = 8 * 1024 * 1024;
/** What is also kept of the end of a command's output, which is where it says why it failed. */
export const LOG_TAIL_BYTES = 16 * 1024;

const BATCH_MS = 250;

/** Text that PostgreSQL can store, cut to a length. */
export const storable = (text: string, maxChars = Infinity) =>
  text.slice(0, maxChars).replace(/[\0\p{Cs}]/gu, "\uFFFD");

export interface Output {
  write(chunk: Buffer): void;
  end(): void;
}

/** Turns the output of an attempt's commands into numbered log events. */
export class Logs {
  private readonly batch: { source: LogSource; text: string }[] = [];
  private readonly spent = { runner: 0, setup: 0, agent: 0, grader: 0, network: 0 };
  private timer: NodeJS.Timeout | undefined;
  private sequence = 0;
  private written: Promise<void> = Promise.resolve();

  constructor(private readonly emit: (data: EventData<"run.log">) => Promise<void>) {}

  /** A line in the runner's own voice. */
  note(line: string, source: LogSource = "runner"): void {
    this.add(source, `${line}\n`);
  }

  open(source: LogSource): Output {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    let tail = Buffer.alloc(0);
    let over = 0;
    return {
      write: (chunk) => {
        const kept = chunk.subarray(0, LOG_LIMIT_BYTES - this.spent[source]);
        this.spent[source] += kept.length;
        this.add(source, decoder.decode(kept, { stream: true }));
        if (kept.length === chunk.length) return;
        if (over === 0) {
          this.add(
            source,
            `\n[The log limit of ${formatBytes(LOG_LIMIT_BYTES)} is reached. The command goes on.]\n`,
          );
        }
        over += chunk.length - kept.length;
        tail = Buffer.concat([tail, chunk.subarray(kept.length).subarray(-LOG_TAIL_BYTES)]).subarray(
          -LOG_TAIL_BYTES,
        );
      },
      end: () => {
        if (over === 0) return this.add(source, decoder.decode());
        const firstWhole = tail.findIndex((byte) => (byte & 0xc0) !== 0x80);
        const ending = tail.subarray(Math.max(0, firstWhole));
        this.add(
          source,
          `[${over - ending.length} bytes were left out. The output ends:]\n${ending.toString()}`,
        );
      },
    };
  }

  /** Resolves once all that was written is spooled, and rejects if some of it could not be. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const { source, text } of this.batch.splice(0)) {
      for (const piece of pieces(text)) {
        this.written = this.written.then(() => this.emit({ sequence: this.sequence++, source, text: piece }));
      }
    }
    return this.written;
  }

  private add(source: LogSource, text: string): void {
    if (text === "") return;
    const last = this.batch.at(-1);
    if (last?.source === source) last.text += text;
    else this.batch.push({ source, text });
    // A failure here is reported by the flush that ends each step.
    this.timer ??= setTimeout(() => void this.flush().catch(() => undefined), BATCH_MS);
  }
}

function* pieces(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    let end = start + MAX_LOG_EVENT_CHARS;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    yield storable(text.slice(start, end));
    start = end;
  }
}
