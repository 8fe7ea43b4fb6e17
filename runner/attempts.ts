import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import { Refusal } from "@/lib/contracts/errors";
import { type PortalMessage, portalMessageSchema, type RunRequest } from "@/lib/contracts/protocol";
import { Attempt } from "./attempt/attempt";
import { Kept } from "./attempt/kept";
import type { Interruption, Workshop } from "./attempt/performance";
import { settlesWithin } from "./clock";
import { syncFolder, writeDurably } from "./files/durable";
import { removeTree } from "./files/remove";
import type { Ledger } from "./ledger";
import { Reporter } from "./portal/reporter";
import { Turns } from "./turns";

const REQUEST_FILE = "request.json";

/** What is not delivered by then waits on disk for the next start. */
const LAST_WORDS_MS = 3000;

const cancelled = (reason?: string): Interruption => ({
  status: "failed",
  detail: reason ? `Cancelled: ${reason}` : "Cancelled.",
});

/** The attempts that a runner holds. Each has a folder, from its acceptance until the portal knows its end. */
export class Attempts {
  private readonly held = new Map<string, { attempt: Attempt; done: Promise<void> }>();
  /** Two copies of a message may arrive together, and only one may find it new. */
  private readonly inbox = new Turns();
  /** Those of the last life that have yet to be taken up. */
  private readonly found = new Map<string, RunRequest>();
  private closing = false;

  constructor(
    private readonly dir: string,
    private readonly ledger: Ledger,
    private readonly shop: Workshop,
  ) {}

  /** Finds what the runner's last life left. Gives what takes those attempts up again. */
  async recover(): Promise<() => Promise<void>> {
    await mkdir(this.dir, { recursive: true });
    for (const name of await readdir(this.dir)) {
      const request = await readRequest(path.join(this.dir, name, REQUEST_FILE));
      if (request) this.found.set(request.attempt, request);
      else await removeTree(path.join(this.dir, name));
    }
    await this.ledger.record(...[...this.found.keys()].map((attempt) => `attempt ${attempt}` as const));
    return async () => {
      for (const request of this.found.values()) {
        const reporter = await this.openReporter(request);
        // Not while a message is being taken, which may be its cancel.
        await this.inbox.take(() => Promise.resolve(this.hold(request, reporter, { restarted: true })));
      }
    };
  }

  /** Whatever it answers is on disk by then. */
  receive(id: string, message: PortalMessage): Promise<"accepted" | "duplicate"> {
    return this.inbox.take(async () => {
      if (this.closing) throw new Refusal("unavailable", "The runner is stopping.");
      if (this.ledger.has(`message ${id}`)) return "duplicate";
      const { attempt } = message.data;
      const held = this.held.get(attempt)?.attempt;
      const seen = held !== undefined || this.ledger.has(`attempt ${attempt}`);

      if (message.type === "run.requested") {
        if (seen) return "duplicate";
        await this.accept(id, message);
        return "accepted";
      }
      if (this.ledger.has(`cancelled ${attempt}`) || (seen && !held && !this.found.has(attempt)))
        return "duplicate";
      await this.ledger.record(`attempt ${attempt}`, `cancelled ${attempt}`, `message ${id}`);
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
    const reporter = await this.openReporter(request);
    try {
      await this.ledger.record(`attempt ${request.attempt}`, `message ${id}`);
    } finally {
      // The request is on disk, so it is ours even if the answer is an error and the portal asks again.
      this.hold(request, reporter, { restarted: false });
    }
  }

  private openReporter(request: RunRequest): Promise<Reporter> {
    return Reporter.open(path.join(this.dir, request.attempt), request, this.shopFor(request));
  }

  private hold(request: RunRequest, reporter: Reporter, { restarted }: { restarted: boolean }): void {
    const shop = this.shopFor(request);
    const kept = new Kept(path.join(this.dir, request.attempt));
    const attempt = new Attempt({ request, reporter, kept, restarted }, shop);
    this.found.delete(request.attempt);
    if (this.ledger.has(`cancelled ${request.attempt}`)) attempt.abandon(cancelled());
    const done = attempt
      .run()
      .then((settled) => (settled ? this.forget(request.attempt) : undefined))
      .catch((error: unknown) => shop.log.error({ err: error }, "An attempt could not be cleared away."))
      .finally(() => this.held.delete(request.attempt));
    this.held.set(request.attempt, { attempt, done });
  }

  private async forget(attempt: string): Promise<void> {
    const dir = path.join(this.dir, attempt);
    // Were the spool to go first, a crash here would leave what looks like an attempt that never ended.
    await rm(path.join(dir, REQUEST_FILE));
    await removeTree(dir);
    await this.ledger.prune();
  }

  private shopFor({ run, attempt }: RunRequest): Workshop {
    return { ...this.shop, log: this.shop.log.child({ run, attempt }) };
  }
}

/** Null for a folder whose request was never written, and so never acknowledged. */
async function readRequest(file: string): Promise<RunRequest | null> {
  try {
    const message = portalMessageSchema.parse(JSON.parse(await readFile(file, "utf8")));
    return message.type === "run.requested" ? message.data : null;
  } catch {
    return null;
  }
}
