import { rename, rm } from "node:fs/promises";
import path from "node:path";
import { knownRepliesSchema, MAX_KNOWN_REPLIES } from "@/lib/contracts/atif";
import { messageOf } from "@/lib/contracts/errors";
import { runnerPaths } from "@/lib/contracts/protocol";
import { syncFolder } from "../files/durable";
import type { Exchange } from "../gateway/exchange";
import { RecordJournal } from "./journal";
import { readOwnAccount } from "./own-account";
import { Recorder } from "./recorder";
import { type Destination, Shipper } from "./shipper";
import { FULL, StepWriter } from "./writer";

const GATHER_MS = 500;
const AFTER_REFUSAL_MS = 60_000;
const ONE_TRY_MS = 3000;

export interface TrajectoryOptions extends Destination {
  /** It must survive a restart, and is made when it is first needed. */
  dir: string;
  /** The agent goes on from an earlier attempt, and may send that one's conversation again. */
  resumed: boolean;
  scrubber: { text(text: string): string };
  /** A line for the run's log. */
  note(line: string): void;
}

/** Opened again on the same folder after a restart, it sends what is left and goes on counting. */
export async function openRecorder(options: TrajectoryOptions): Promise<TrajectoryRecorder> {
  const earlier = new Set(options.resumed ? await repliesOnPortal(options) : []);
  const state = { steps: 0, full: false };
  const journal = await RecordJournal.open(path.join(options.dir, "gateway"), (record) => {
    if (record.type === "notice" && record.text.startsWith(FULL)) state.full = true;
    if (record.type !== "step") return;
    state.steps = record.step + 1;
    if (record.facts.digest) earlier.add(record.facts.digest);
    if (earlier.size > 2 * MAX_KNOWN_REPLIES) earlier.delete(earlier.values().next().value!);
  });
  const own = await RecordJournal.open(path.join(options.dir, "agent"));
  const writer = new StepWriter(journal, options.scrubber, state);
  return new TrajectoryRecorder(options, { journal, own, writer, earlier });
}

/** Without them, a resumed conversation's history is recorded again, marked as copied. */
async function repliesOnPortal({ portal, attempt }: Destination): Promise<string[]> {
  const address = runnerPaths.attempt(attempt, "trajectory");
  const reply = await portal.call("GET", address, null, AbortSignal.timeout(ONE_TRY_MS));
  return knownRepliesSchema.safeParse(reply.body).data?.digests ?? [];
}

/** An attempt's two accounts. Nothing that goes wrong with them fails the run. */
export class TrajectoryRecorder {
  private readonly closing = new AbortController();
  private readonly exchanges: Exchange[] = [];
  private readonly writer: StepWriter;
  private readonly earlier: Set<string>;
  private readonly gateway: Shipper;
  private own: Shipper;
  private recorder: Recorder | undefined;
  private shipping: Promise<void> | null = null;

  constructor(
    private readonly options: TrajectoryOptions,
    parts: { journal: RecordJournal; own: RecordJournal; writer: StepWriter; earlier: Set<string> },
  ) {
    this.writer = parts.writer;
    this.earlier = parts.earlier;
    this.gateway = new Shipper(parts.journal, "gateway", options);
    this.own = new Shipper(parts.own, "agent", options);
    this.shipSoon();
  }

  /** The work is put off until the gateway has passed the reply on. */
  readonly record = (exchange: Exchange): void => {
    if (this.closing.signal.aborted || this.exchanges.push(exchange) > 1) return;
    setImmediate(() => {
      if (this.exchanges.length === 0) return;
      this.catchUp();
      // Shipping tries again, and says so if it fails.
      this.gateway.journal.flush().catch(() => undefined);
      this.shipSoon();
    });
  };

  /** Shows one watcher what the agent says and calls, in either account. Gives what stops that. */
  watch(watcher: StepWriter["watcher"]): () => void {
    this.writer.watcher = watcher;
    return () => {
      this.catchUp();
      this.writer.watcher = undefined;
    };
  }

  /** Call it once the agent's processes have ended. Resolves when the portal has everything; only the signal rejects it. */
  async finish(logsFolder: string | string[] | null, signal: AbortSignal): Promise<void> {
    this.catchUp();
    const orNote = (what: string) => (error: unknown) => {
      signal.throwIfAborted();
      this.options.log.warn({ err: error }, what);
      this.options.note(`${what} (${messageOf(error)}).`);
    };
    if (logsFolder && this.own.journal.bytes === 0)
      await this.readOwn([logsFolder].flat(), signal).catch(
        orNote("The agent's trajectory.json could not be read"),
      );
    for (const shipper of [this.gateway, this.own])
      await shipper.ship(signal).catch(orNote("Part of the trajectory could not be stored"));
  }

  /** Makes one last try at whatever is unsent, which stays on disk if that fails. */
  async close(): Promise<void> {
    if (this.closing.signal.aborted) return;
    this.catchUp();
    this.closing.abort();
    await this.shipping;
    const signal = AbortSignal.timeout(ONE_TRY_MS);
    const tell = (error: unknown) => this.options.log.warn({ err: error }, "Part of a trajectory is unsent.");
    for (const shipper of [this.gateway, this.own]) {
      await shipper.ship(signal, false).catch(tell);
      await shipper.journal.close().catch(tell);
    }
  }

  private catchUp(): void {
    for (const exchange of this.exchanges.splice(0)) {
      try {
        this.recorder ??= new Recorder(this.writer, this.earlier);
        this.recorder.record(exchange);
      } catch (error) {
        this.options.log.error({ err: error }, "A model call could not be recorded.");
        this.writer.notice(
          "A model call could not be recorded in full. It is still counted in the run's spending.",
        );
      }
    }
  }

  private shipSoon(): void {
    const { clock, log } = this.options;
    const { signal } = this.closing;
    if (this.shipping || !this.gateway.behind || signal.aborted) return;
    this.shipping = (async () => {
      await clock.sleep(GATHER_MS, signal);
      await this.gateway.ship(signal).catch(async (error: unknown) => {
        if (!signal.aborted) log.warn({ err: error }, "The trajectory could not be sent.");
        await clock.sleep(AFTER_REFUSAL_MS, signal);
      });
      this.shipping = null;
      this.shipSoon();
    })();
  }

  /** Its journal gets its name only when it is whole, so after a restart the file is read again or not at all. */
  private async readOwn(folders: string[], signal: AbortSignal): Promise<void> {
    const { dir, scrubber } = this.options;
    const [draft, file] = [path.join(dir, "agent.draft"), path.join(dir, "agent")];
    await rm(draft, { force: true });
    const journal = new RecordJournal(draft, 0);
    const writer = new StepWriter(journal, scrubber);
    writer.watcher = this.writer.watcher;
    try {
      for (const folder of folders) {
        for (const notice of await readOwnAccount(folder, { journal, writer, signal })) {
          writer.notice(notice);
          this.options.note(notice);
        }
      }
      await journal.flush();
    } finally {
      await journal.close();
    }
    if (journal.end === 0) return;
    await rename(draft, file);
    await syncFolder(dir);
    this.own = new Shipper(new RecordJournal(file, journal.end), "agent", this.options);
  }
}
