import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import type { Logger } from "pino";
import { hasCode, Refusal } from "@/lib/contracts/errors";
import { type PortalMessage, portalMessageSchema, type RunRequest } from "@/lib/contracts/protocol";
import type { Interruption } from "./attempt/performance";
import { settlesWithin } from "./clock";
import { syncFolder, writeDurably } from "./files/durable";
import { removeTree } from "./files/remove";
import type { Sightings } from "./sightings";
import { Turns } from "./turns";

const REQUEST_FILE = "request.json";

/** What is not delivered by then waits on disk for the next start. */
const LAST_WORDS_MS = 3000;

const cancelled = (reason?: string): Interruption => ({
  status: "failed",
  detail: reason ? `Cancelled: ${reason}` : "Cancelled.",
});

/** One attempt, in the hands of whatever carries it out. */
export interface Holding {
  /** Resolves with whether the portal needs to hear no more. If not, the folder must be kept for a restart. */
  run(): Promise<boolean>;
  /** Ends the work, and saves none of it. */
  abandon(interruption: Interruption): void;
  /** The runner is stopping. */
  stop(): void;
  /** After `stop`, settles when all that is left is to tell the portal. */
  readonly concluded: Promise<void>;
  /** Gives that up. */
  hangUp(): void;
}

/** It must start nothing. `restarted` says that an earlier life of the runner accepted the request. */
export type OpenAttempt = (held: {
  request: RunRequest;
  dir: string;
  restarted: boolean;
  log: Logger;
}) => Promise<Holding>;

/** The attempts that a runner holds. Each has a folder, from its acceptance until the portal knows its end. */
export class Attempts {
  private readonly held = new Map<string, { attempt: Holding; done: Promise<void> }>();
  /** Two copies of a message may arrive together, and only one may find it new. */
  private readonly inbox = new Turns();
  /** Those of the last life that have yet to be taken up. */
  private readonly found = new Map<string, RunRequest>();
  private closing = false;

  constructor(
    private readonly dir: string,
    private readonly sightings: Sightings,
    private readonly open: OpenAttempt,
    private readonly log: Logger,
  ) {}

  /** Finds what the runner's last life left. Gives what takes those attempts up again. */
  async recover(): Promise<() => Promise<void>> {
    await mkdir(this.dir, { recursive: true });
    for (const name of await readdir(this.dir)) {
      const request = await readRequest(path.join(this.dir, name, REQUEST_FILE));
      if (request) this.found.set(request.attempt, request);
      else await removeTree(path.join(this.dir, name));
    }
    await this.sightings.record(...[...this.found.keys()].map((attempt) => `attempt ${attempt}` as const));
    return async () => {
      for (const request of this.found.values()) {
        const attempt = await this.take(request, { restarted: true });
        // Not while a message is being taken, which may be its cancel.
        await this.inbox.take(() => Promise.resolve(this.hold(request, attempt)));
      }
    };
  }

  /** Whatever it answers is on disk by then. */
  receive(id: string, message: PortalMessage): Promise<"accepted" | "duplicate"> {
    return this.inbox.take(async () => {
      if (this.closing) throw new Refusal("unavailable", "The runner is stopping.");
      if (this.sightings.has(`message ${id}`)) return "duplicate";
      const { attempt } = message.data;
      const held = this.held.get(attempt)?.attempt;
      const seen = held !== undefined || this.sightings.has(`attempt ${attempt}`);

      if (message.type === "run.requested") {
        if (seen) return "duplicate";
        await this.accept(id, message);
        return "accepted";
      }
      if (this.sightings.has(`cancelled ${attempt}`) || (seen && !held && !this.found.has(attempt)))
        return "duplicate";
      await this.sightings.record(`attempt ${attempt}`, `cancelled ${attempt}`, `message ${id}`);
      held?.abandon(cancelled(message.data.reason));
      return "accepted";
    });
  }

  /** Resolves at a moment when it holds none. */
  async idle(): Promise<void> {
    while (this.held.size > 0) await Promise.all([...this.held.values()].map(({ done }) => done));
  }

  /** Refuses further messages. */
  async seal(): Promise<void> {
    this.closing = true;
    await this.inbox.take(() => Promise.resolve());
  }

  async close(): Promise<void> {
    await this.seal();
    const held = [...this.held.values()];
    for (const { attempt } of held) attempt.stop();
    await Promise.all(held.map(({ attempt }) => attempt.concluded));
    const allDone = Promise.all(held.map(({ done }) => done));
    await settlesWithin(LAST_WORDS_MS, allDone);
    for (const { attempt } of held) attempt.hangUp();
    await allDone;
  }

  private async accept(
    id: string,
    message: Extract<PortalMessage, { type: "run.requested" }>,
  ): Promise<void> {
    const request = message.data;
    const dir = path.join(this.dir, request.attempt);
    await mkdir(dir, { recursive: true });
    await writeDurably(path.join(dir, REQUEST_FILE), JSON.stringify(message));
    await syncFolder(this.dir);
    const attempt = await this.take(request, { restarted: false });
    try {
      await this.sightings.record(`attempt ${request.attempt}`, `message ${id}`);
    } finally {
      // The request is on disk, so it is ours even if the answer is an error and the portal asks again.
      this.hold(request, attempt);
    }
  }

  private take(request: RunRequest, { restarted }: { restarted: boolean }): Promise<Holding> {
    return this.open({
      request,
      dir: path.join(this.dir, request.attempt),
      restarted,
      log: this.logFor(request),
    });
  }

  private hold(request: RunRequest, attempt: Holding): void {
    this.found.delete(request.attempt);
    if (this.sightings.has(`cancelled ${request.attempt}`)) attempt.abandon(cancelled());
    const done = attempt
      .run()
      .then((settled) => (settled ? this.forget(request.attempt) : undefined))
      .catch((error: unknown) =>
        this.logFor(request).error({ err: error }, "An attempt could not be cleared away."),
      )
      .finally(() => this.held.delete(request.attempt));
    this.held.set(request.attempt, { attempt, done });
  }

  private async forget(attempt: string): Promise<void> {
    const dir = path.join(this.dir, attempt);
    // Were the spool to go first, a crash here would leave what looks like an attempt that never ended.
    await rm(path.join(dir, REQUEST_FILE));
    await removeTree(dir);
    await this.sightings.prune();
  }

  private logFor({ run, attempt }: RunRequest): Logger {
    return this.log.child({ run, attempt });
  }
}

/** Null for a folder whose request was never written, and so never acknowledged. */
async function readRequest(file: string): Promise<RunRequest | null> {
  // Any other error may pass, as on a shared file system, and must not cost the attempt its folder.
  const text = await readFile(file, "utf8").catch((error: unknown) => {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return "";
    throw error;
  });
  try {
    const message = portalMessageSchema.parse(JSON.parse(text));
    return message.type === "run.requested" ? message.data : null;
  } catch {
    return null;
  }
}
