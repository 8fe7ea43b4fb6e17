import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { hashSchema } from "@/lib/contracts/common";

function read(file: string): string | null {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return null;
  }
}

/** Linux gives each boot an id. Elsewhere a restart of the machine goes unnoticed. */
const BOOT = read("/proc/sys/kernel/random/boot_id") ?? "unknown";

/**
 * The part of an attempt's folder that lets it go on after the runner's restart. Neither the agent's files nor
 * these marks are synced, so they are believed only within one boot of the machine.
 */
export class Kept {
  readonly workspace: string;
  readonly logs: string;
  /** A copy of the starting files, until the portal has them. */
  readonly start: string;
  /** Copies of checkpoints, until they are graded. */
  readonly moments: string;
  readonly gateway: string;
  /** The gateway of the grader's judges. */
  readonly desk: string;
  readonly trajectory: string;
  /** The folders hold work that the portal should have, and has not. */
  unsaved = false;

  constructor(private readonly dir: string) {
    this.workspace = path.join(dir, "workspace");
    this.logs = path.join(dir, "logs");
    this.start = path.join(dir, "start");
    this.moments = path.join(dir, "moments");
    this.gateway = path.join(dir, "gateway");
    this.desk = path.join(dir, "desk");
    this.trajectory = path.join(dir, "trajectory");
  }

  /** Called once the folders are filled, and before the agent starts. */
  markReady({ resumes }: { resumes: boolean }): void {
    if (resumes) this.markResumes();
    this.mark("boot", BOOT);
  }

  markResumes(): void {
    this.mark("resumes", "");
  }

  /** Its saved files would not be all of its work. */
  markStartsAfresh(): void {
    this.mark("afresh", "");
  }

  get startsAfresh(): boolean {
    return this.readMark("afresh") !== null;
  }

  markSaved(hash: string): void {
    this.mark("saved", hash);
    this.unsaved = false;
  }

  /** Called before its allowance is returned, after which the attempt can spend nothing. */
  markSettled(): void {
    this.mark("settled", "");
  }

  get isSettled(): boolean {
    return this.readMark("settled") !== null;
  }

  markDeskExhausted(): void {
    this.mark("desk-exhausted", "");
  }

  get deskExhausted(): boolean {
    return this.readMark("desk-exhausted") !== null;
  }

  get isIntact(): boolean {
    return this.readMark("boot") === BOOT;
  }

  /** Whether the agent goes on from its files even if it has spent nothing. */
  get resumes(): boolean {
    return this.readMark("resumes") !== null;
  }

  /** The content hash of the final workspace, if the portal has taken it. */
  get saved(): string | undefined {
    return hashSchema.safeParse(this.readMark("saved")).data;
  }

  private mark(name: string, text: string): void {
    writeFileSync(path.join(this.dir, name), text);
  }

  private readMark(name: string): string | null {
    return read(path.join(this.dir, name));
  }
}
