import { constants, createReadStream } from "node:fs";
import { type FileHandle, mkdir, open, stat } from "node:fs/promises";
import path from "node:path";
import { createInterface } from "node:readline";
import { MAX_BATCH_RECORDS, type TrajectoryRecord, trajectoryRecordSchema } from "@/lib/contracts/atif";
import { syncFolder } from "../files/durable";
import { Turns } from "../turns";

/** More than the longest record, and little enough for the portal to store without keeping others waiting. */
export const BATCH_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** An account's records, one a line. The file is made only once there is something to keep. */
export class RecordJournal {
  private readonly turns = new Turns();
  private readonly waiting: Buffer[] = [];
  private handle: FileHandle | undefined;
  /** With what is still to be written. */
  bytes: number;

  constructor(
    private readonly file: string,
    /** How many bytes are safely on disk. Only those are read. */
    public end: number,
  ) {
    this.bytes = end;
  }

  /** `replay` is shown what an earlier life wrote. A crash can tear only lines that were never sent. */
  static async open(
    file: string,
    replay: (record: TrajectoryRecord) => void = () => {},
  ): Promise<RecordJournal> {
    const size = (await stat(file).catch(() => null))?.size ?? 0;
    if (size === 0) return new RecordJournal(file, 0);
    let end = 0;
    const input = createReadStream(file);
    for await (const line of createInterface({ input })) {
      const next = end + Buffer.byteLength(line) + 1;
      const record = next <= size && parse(line);
      if (!record) break;
      replay(record);
      end = next;
    }
    input.destroy();
    const journal = new RecordJournal(file, end);
    const handle = await journal.opened();
    await handle.truncate(end);
    await handle.datasync();
    return journal;
  }

  add(record: TrajectoryRecord): void {
    // Line readers differ on whether these two end a line.
    const json = JSON.stringify(record).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
    const line = Buffer.from(`${json}\n`);
    this.waiting.push(line);
    this.bytes += line.length;
  }

  /** What it fails to write stays for the next call. */
  flush(): Promise<void> {
    return this.turns.take(async () => {
      const lines = this.waiting.length;
      if (lines === 0) return;
      const data = Buffer.concat(this.waiting);
      const handle = await this.opened();
      for (let done = 0; done < data.length;)
        done += (await handle.write(data, done, data.length - done, this.end + done)).bytesWritten;
      await handle.datasync();
      this.end += data.length;
      this.waiting.splice(0, lines);
    });
  }

  read(start: number): Promise<{ records: unknown[]; end: number }> {
    return this.turns.take(async () => {
      const data = Buffer.alloc(Math.min(BATCH_BYTES, this.end - start));
      await (await this.opened()).read(data, 0, data.length, start);
      const records: unknown[] = [];
      let at = 0;
      for (
        let end;
        records.length < MAX_BATCH_RECORDS && (end = data.indexOf(NEWLINE, at)) >= 0;
        at = end + 1
      )
        records.push(JSON.parse(data.toString("utf8", at, end)));
      return { records, end: start + at };
    });
  }

  close(): Promise<void> {
    return this.turns.take(async () => {
      await this.handle?.close();
      this.handle = undefined;
    });
  }

  private async opened(): Promise<FileHandle> {
    if (this.handle) return this.handle;
    await mkdir(path.dirname(this.file), { recursive: true, mode: 0o700 });
    this.handle = await open(this.file, constants.O_RDWR | constants.O_CREAT, 0o600);
    await syncFolder(path.dirname(this.file));
    return this.handle;
  }
}

function parse(line: string): TrajectoryRecord | null {
  try {
    return trajectoryRecordSchema.parse(JSON.parse(line));
  } catch {
    return null;
  }
}
