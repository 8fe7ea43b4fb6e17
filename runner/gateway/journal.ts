import { appendFileSync, existsSync } from "node:fs";
import { type FileHandle, mkdir, open } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { type ModelCall, modelCallSchema, nanoUsdSchema } from "@/lib/contracts/models";
import { syncFolder } from "../files/durable";
import { NO_TOKENS } from "./apis/dialect";
import { parseObject } from "./json";

const lineSchema = z.union([
  z.object({ sent: z.int(), model: z.string(), reservedNanoUsd: nanoUsdSchema }),
  z.object({ ended: z.int(), call: modelCallSchema.nullable() }),
  z.object({ told: z.int() }),
]);
type Line = z.infer<typeof lineSchema>;

const fileIn = (dir: string) => path.join(dir, "calls.jsonl");
export const hasJournal = (dir: string) => existsSync(fileIn(dir));

export type Charge = Omit<ModelCall, "sequence">;

/** An attempt's calls on disk: each is written before it is sent, so a runner that dies forgets no money. */
export class CallJournal {
  spentNanoUsd = 0;
  private sends = 0;
  private sequence = 0;
  private readonly unended = new Map<number, Charge>();
  private readonly untold = new Map<number, ModelCall>();
  private telling: Promise<unknown> = Promise.resolve();
  private syncing: Promise<unknown> = Promise.resolve();
  private syncQueued = false;
  private torn = false;

  private constructor(
    private readonly file: FileHandle,
    private readonly onCall: (call: ModelCall) => Promise<void>,
  ) {}

  /** Charges in full the calls that the last runner left unended, and tells those that it left untold. */
  static async open(dir: string, onCall: (call: ModelCall) => Promise<void>): Promise<CallJournal> {
    await mkdir(dir, { recursive: true });
    const journal = new CallJournal(await open(fileIn(dir), "a+", 0o600), onCall);
    const text = await journal.file.readFile("utf8");
    journal.torn = text !== "" && !text.endsWith("\n");
    for (const line of text.split("\n")) {
      const { data } = lineSchema.safeParse(parseObject(line));
      if (data) journal.apply(data);
    }
    journal.untold.forEach((call) => journal.tell(call));
    journal.unended.forEach((charge, id) => journal.charge(id, charge));
    journal.syncing = syncFolder(dir).catch(() => undefined);
    return journal;
  }

  /** Throws if it cannot be written, and then the call must not be sent. */
  begin(model: string, reservedNanoUsd: number): number {
    const line = { sent: this.sends, model, reservedNanoUsd };
    this.write(line);
    this.apply(line);
    return line.sent;
  }

  /** The provider refused the call, or never had it. */
  free(id: number): void {
    this.record({ ended: id, call: null });
  }

  charge(id: number, charge: Charge): ModelCall {
    const call = { sequence: this.sequence, ...charge };
    this.record({ ended: id, call });
    this.tell(call);
    return call;
  }

  async close(): Promise<void> {
    await this.telling;
    this.untold.forEach((call) => this.tell(call));
    await this.telling;
    await this.syncing;
    await this.file.close();
  }

  /** One that fails stays untold, and is tried again at the close and at the next opening. */
  private tell(call: ModelCall): void {
    const told = Promise.resolve(call)
      .then(this.onCall)
      .then(() => this.record({ told: call.sequence }));
    this.telling = Promise.allSettled([this.telling, told]).then(() => undefined);
  }

  private record(line: Line): void {
    this.apply(line);
    try {
      this.write(line);
    } catch {
      // Without this line a restart charges the whole reservation, which errs on the safe side.
    }
  }

  private apply(line: Line): void {
    if ("told" in line) this.untold.delete(line.told);
    else if ("sent" in line) {
      this.sends = line.sent + 1;
      const charge = {
        model: line.model,
        tokens: NO_TOKENS,
        costNanoUsd: line.reservedNanoUsd,
        estimated: true,
      };
      this.unended.set(line.sent, charge);
    } else {
      this.unended.delete(line.ended);
      if (!line.call) return;
      this.sequence = line.call.sequence + 1;
      this.spentNanoUsd += line.call.costNanoUsd;
      this.untold.set(line.call.sequence, line.call);
    }
  }

  /** The kernel has the line at once. The disk gets it while the provider works, which costs the call no time. */
  private write(line: Line): void {
    const text = `${this.torn ? "\n" : ""}${JSON.stringify(line)}\n`;
    this.torn = true;
    appendFileSync(this.file.fd, text);
    this.torn = false;
    if (this.syncQueued || "told" in line) return;
    this.syncQueued = true;
    this.syncing = this.syncing.then(() => {
      this.syncQueued = false;
      return this.file.datasync().catch(() => undefined);
    });
  }
}
