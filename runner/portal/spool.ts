import { constants, createReadStream } from "node:fs";
import { type FileHandle, open, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { hasCode } from "@/lib/contracts/errors";
import { type RunnerEvent, runnerEventSchema } from "@/lib/contracts/protocol";
import { syncFolder } from "../files/durable";
import { Turns } from "../turns";

const NEWLINE = 0x0a;

export interface Spooled {
  id: string;
  text: string;
}

/**
 * An attempt's events, one a line, each on disk before it is sent. The count of acknowledged bytes is not
 * synced: losing it only repeats events, which the portal knows by their ids.
 */
export class Spool {
  private readonly appends = new Turns();
  /** What follows the last line, and found no room. */
  private readonly unwritten: Spooled[] = [];

  private constructor(
    private readonly file: FileHandle,
    private readonly cursorFile: string,
    private start: number,
    private end: number,
    /** The length of each line that is still to be acknowledged. */
    private readonly lengths: number[],
  ) {}

  /** `replay` is shown every event that an earlier life spooled, acknowledged or not. */
  static async open(dir: string, replay: (event: RunnerEvent) => void): Promise<Spool> {
    const name = path.join(dir, "events");
    const cursorFile = path.join(dir, "acknowledged");
    const file = await open(name, constants.O_RDWR | constants.O_CREAT, 0o600);
    try {
      await syncFolder(dir);
      const acknowledged = Number(await readFile(cursorFile, "utf8").catch(() => "")) || 0;
      const lengths = [];
      let start = 0;
      let end = 0;
      for await (const line of wholeLines(name)) {
        const event = parseEvent(split(line).text);
        // A crash can tear only the last line, and that one was never sent.
        if (!event) break;
        replay(event);
        end += line.length;
        if (end <= acknowledged) start = end;
        else lengths.push(line.length);
      }
      await file.truncate(end);
      return new Spool(file, cursorFile, start, end, lengths);
    } catch (error) {
      await file.close();
      throw error;
    }
  }

  get pending(): number {
    return this.lengths.length + this.unwritten.length;
  }

  /**
   * On a full disk, an event that `ends` the attempt is kept in memory, as are all after it. The portal then hears the
   * result, and the attempt's folder can be freed.
   */
  append(event: Spooled, { ends = false } = {}): Promise<void> {
    return this.appends.take(async () => {
      if (this.unwritten.length > 0) return void this.unwritten.push(event);
      await this.write(event).catch((error: unknown) => {
        if (!ends || !hasCode(error, "ENOSPC", "EDQUOT")) throw error;
        this.unwritten.push(event);
      });
    });
  }

  private async write({ id, text }: Spooled): Promise<void> {
    const line = Buffer.from(`${id} ${text}\n`);
    // Written at a stated place, so that the next line covers whatever a failed write left.
    for (let done = 0; done < line.length;) {
      done += (await this.file.write(line, done, line.length - done, this.end + done)).bytesWritten;
    }
    await this.file.datasync();
    this.end += line.length;
    this.lengths.push(line.length);
  }

  async oldest(): Promise<Spooled> {
    if (this.lengths.length === 0 && this.unwritten[0]) return this.unwritten[0];
    const line = Buffer.alloc(this.lengths[0] ?? 0);
    await this.file.read(line, 0, line.length, this.start);
    return split(line);
  }

  async acknowledge(): Promise<void> {
    if (this.lengths.length === 0) return void this.unwritten.shift();
    this.start += this.lengths.shift()!;
    // With a full disk, events must still go out.
    await writeFile(this.cursorFile, String(this.start)).catch(() => undefined);
  }

  close(): Promise<void> {
    return this.appends.take(() => this.file.close());
  }
}

function split(line: Buffer): Spooled {
  const space = line.indexOf(" ");
  return { id: line.toString("utf8", 0, space), text: line.toString("utf8", space + 1, line.length - 1) };
}

function parseEvent(text: string): RunnerEvent | null {
  try {
    return runnerEventSchema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

async function* wholeLines(file: string): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(file)) {
    rest = Buffer.concat([rest, chunk as Buffer]);
    for (let at = rest.indexOf(NEWLINE); at >= 0; at = rest.indexOf(NEWLINE)) {
      yield rest.subarray(0, at + 1);
      rest = rest.subarray(at + 1);
    }
  }
}
