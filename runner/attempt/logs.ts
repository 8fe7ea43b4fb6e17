import { type LogSource, MAX_LOG_EVENT_CHARS } from "@/lib/contracts/protocol";
import type { AttemptProgress } from "../portal/progress";
import type { EventData } from "../portal/reporter";
import { Scrubber } from "../scrub";
import { piecesOf, storable } from "../text";
import { LOG_TAIL_PERIOD_SEC, Ration } from "./ration";

const BATCH_MS = 250;
/** With more than this waiting for the disk, a command's output is not read. */
const BACKLOG_CHARS = 1024 * 1024;

export interface LogWriter {
  /** A promise asks the writer to wait for it. It never rejects. */
  write(chunk: Buffer): Promise<void> | undefined;
  end(): void;
}

/** Turns the output of an attempt's commands into numbered log events, with no secret in them. */
export class Logs {
  private readonly batch: { source: LogSource; text: string }[] = [];
  private readonly rations = new Map<LogSource, Ration>();
  private readonly watchers = new Map<LogSource, (bytes: Buffer) => void>();
  private timer: NodeJS.Timeout | undefined;
  private excerptTimer: NodeJS.Timeout | undefined;
  private sequence: number;
  private backlog = 0;
  private written: Promise<void> = Promise.resolve();

  constructor(
    private readonly emit: (data: EventData<"run.log">) => Promise<void>,
    private readonly scrubber = new Scrubber(),
    /** What an earlier life of the runner has spooled. */
    private readonly before: AttemptProgress["logs"] = { sequence: 0, bytes: {} },
  ) {
    this.sequence = before.sequence;
  }

  /** A line in the runner's own voice. */
  note(line: string, source: LogSource = "runner"): void {
    this.take(source, Buffer.from(`${this.scrubber.text(line)}\n`));
  }

  open(source: LogSource): LogWriter {
    const scrubbing = this.scrubber.stream();
    return {
      write: (chunk) => {
        this.take(source, scrubbing.write(chunk));
        return this.backlog > BACKLOG_CHARS ? this.flush().catch(() => undefined) : undefined;
      },
      end: () => {
        this.take(source, scrubbing.end());
        this.add(source, this.rationOf(source).excerpt(true));
      },
    };
  }

  /** Shows one watcher all of a source's output, even what is too much to store. Gives what stops that. */
  watch(source: LogSource, watcher: (bytes: Buffer) => void): () => void {
    this.watchers.set(source, watcher);
    return () => void this.watchers.delete(source);
  }

  /** Resolves once all that was written is spooled, and rejects if some of it could not be. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const { source, text } of this.batch.splice(0)) {
      for (const piece of piecesOf(storable(text), MAX_LOG_EVENT_CHARS)) {
        this.written = this.written
          .then(() => this.emit({ sequence: this.sequence++, source, text: piece }))
          .finally(() => (this.backlog -= piece.length));
      }
    }
    return this.written;
  }

  /** The last flush. */
  close(): Promise<void> {
    this.addExcerpts(true);
    return this.flush();
  }

  private take(source: LogSource, bytes: Buffer): void {
    this.watchers.get(source)?.(bytes);
    const ration = this.rationOf(source);
    this.add(source, ration.take(bytes));
    if (ration.holding)
      this.excerptTimer ??= setTimeout(() => this.addExcerpts(false), LOG_TAIL_PERIOD_SEC * 1000);
  }

  private addExcerpts(last: boolean): void {
    clearTimeout(this.excerptTimer);
    this.excerptTimer = undefined;
    for (const [source, ration] of this.rations) this.add(source, ration.excerpt(last));
  }

  private rationOf(source: LogSource): Ration {
    const ration = this.rations.get(source) ?? new Ration(this.before.bytes[source]);
    this.rations.set(source, ration);
    return ration;
  }

  private add(source: LogSource, text: string): void {
    if (text === "") return;
    this.backlog += text.length;
    const last = this.batch.at(-1);
    if (last?.source === source) last.text += text;
    else this.batch.push({ source, text });
    // A failure here is reported by the flush that ends each step.
    this.timer ??= setTimeout(() => void this.flush().catch(() => undefined), BATCH_MS);
  }
}
