import { existsSync } from "node:fs";
import { open, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { hasCode } from "@/lib/contracts/errors";
import { runRequestSchema } from "@/lib/contracts/protocol";
import { shellWord } from "@/lib/formats/shell";
import { writeDurably } from "../files/durable";
import { outputOf } from "./scheduler";

const OUTPUT_BYTES = 8192;

/** All that a job is told. It may be read by a later release than wrote it. */
const ticketSchema = z.object({
  scheduler: z.enum(["slurm"]),
  request: runRequestSchema,
  /** Signs for this attempt only. */
  key: z.string(),
  variables: z.record(z.string(), z.string()),
  scratch: z.string().nullable(),
  workSec: z.number(),
});
export type Ticket = z.infer<typeof ticketSchema>;

/** An attempt's folder on the shared file system, which is all that passes between the runner and the job. */
export class JobFolder {
  constructor(readonly dir: string) {}

  writeTicket(ticket: Ticket): Promise<void> {
    return writeDurably(this.file("ticket.json"), JSON.stringify(ticket));
  }

  /** Null if another job has taken it, or the runner has withdrawn it. */
  async readTicket(): Promise<Ticket | null> {
    try {
      return ticketSchema.parse(JSON.parse(await readFile(this.file("ticket.json"), "utf8")));
    } catch (error) {
      if (hasCode(error, "ENOENT")) return null;
      throw error;
    }
  }

  removeTicket(): Promise<void> {
    return rm(this.file("ticket.json"), { force: true });
  }

  /** True for one job only, however many there are. From then on its key is in memory alone. */
  async take(by: string): Promise<boolean> {
    try {
      await writeFile(this.file("taken"), by, { flag: "wx" });
    } catch (error) {
      if (hasCode(error, "EEXIST")) return false;
      throw error;
    }
    await this.removeTicket();
    return true;
  }

  get isTaken(): boolean {
    return existsSync(this.file("taken"));
  }

  markSubmitted(job: string): Promise<void> {
    return writeDurably(this.file("submitted"), job);
  }

  get isSubmitted(): boolean {
    return existsSync(this.file("submitted"));
  }

  /** Gives its path. */
  async writeScript({ command, prelude }: { command: string[]; prelude: string | null }): Promise<string> {
    const lines = [
      "#!/bin/bash",
      ...(prelude ? [`. ${shellWord(prelude)} || exit`] : []),
      `exec ${[...command, "runner", "--job", this.dir].map(shellWord).join(" ")}`,
    ];
    await writeFile(this.file("job.sh"), `${lines.join("\n")}\n`);
    return this.file("job.sh");
  }

  /** The end of what a job printed, which is never an agent's output. Null if it left no such file. */
  async output(job: string): Promise<string | null> {
    const file = await open(this.file(outputOf(job))).catch(() => null);
    if (!file) return null;
    try {
      const position = Math.max(0, (await file.stat()).size - OUTPUT_BYTES);
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(OUTPUT_BYTES), position });
      return buffer.toString("utf8", 0, bytesRead).trim();
    } finally {
      await file.close();
    }
  }

  private file(name: string): string {
    return path.join(this.dir, name);
  }
}
