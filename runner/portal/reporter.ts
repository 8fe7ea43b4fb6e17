import { EventEmitter, once } from "node:events";
import { type RunnerEvent, runnerEventSchema, type RunRequest, type Subject } from "@/lib/contracts/protocol";
import { newMessageId } from "@/lib/formats/signature";
import type { RunnerClock } from "../clock";
import { disowned, type PortalLink, type Reply, succeeded } from "./client";
import { AttemptProgress } from "./progress";
import { persist } from "./retry";
import { Spool } from "./spool";

type EventType = RunnerEvent["type"];
export type EventData<Type extends EventType> = Omit<
  Extract<RunnerEvent, { type: Type }>["data"],
  keyof Subject
>;

/** Everything that one attempt tells the portal: its events, in order and until acknowledged, and its heartbeats. */
export class Reporter {
  /** How many heartbeats the portal has acknowledged. */
  beats = 0;
  private readonly appended = new EventEmitter();

  private constructor(
    private readonly request: RunRequest,
    private readonly link: PortalLink,
    private readonly spool: Spool,
    readonly progress: AttemptProgress,
  ) {}

  static async open(dir: string, request: RunRequest, link: PortalLink): Promise<Reporter> {
    const progress = new AttemptProgress(request);
    return new Reporter(request, link, await Spool.open(dir, (event) => progress.note(event)), progress);
  }

  /** Whether `run.finished` is on disk. */
  get finished(): boolean {
    return this.progress.finished;
  }

  /** Resolves once the event is on disk. */
  async emit<Type extends Exclude<EventType, "run.heartbeat">>(
    type: Type,
    data: EventData<Type>,
  ): Promise<void> {
    const event = eventOf(this.request, this.link.clock, type, data);
    const ends = type === "run.graded" || type === "run.finished";
    await this.spool.append({ id: newMessageId(), text: JSON.stringify(event) }, { ends });
    this.progress.note(event);
    this.appended.emit("event");
  }

  /** Sends until `run.finished` is acknowledged or the portal disowns the attempt. Aborting rejects. */
  async deliver(signal: AbortSignal): Promise<"delivered" | "disowned"> {
    const over = new AbortController();
    const stop = () => over.abort(signal.reason);
    signal.addEventListener("abort", stop);
    if (signal.aborted) stop();
    const loops = [this.sendEvents(over.signal), this.sendHeartbeats(over.signal)];
    try {
      return await Promise.race(loops);
    } finally {
      signal.removeEventListener("abort", stop);
      over.abort();
      await Promise.allSettled(loops);
    }
  }

  /** One heartbeat, now. */
  beat(signal: AbortSignal): Promise<Reply> {
    const text = JSON.stringify(
      eventOf(this.request, this.link.clock, "run.heartbeat", { phase: this.progress.phase }),
    );
    return this.link.portal.postEvent(newMessageId(), text, signal);
  }

  /** Waits through any outage, and throws if the attempt is no longer this runner's. */
  async confirmLease(signal: AbortSignal): Promise<void> {
    const reply = await persist("renew a lease", () => this.beat(signal), { ...this.link, signal });
    if (!succeeded(reply)) throw new Error(`The attempt cannot go on, as ${reply.summary}`);
  }

  /** For a disowned attempt. The portal refuses its events, but puts the model calls in them on the bill. */
  async deliverCalls(signal: AbortSignal): Promise<void> {
    while (this.progress.madeCalls && this.spool.pending > 0) {
      const { id, text } = await this.spool.oldest();
      const event = JSON.parse(text) as RunnerEvent;
      if ("calls" in event.data && event.data.calls) await this.post(id, text, signal);
      await this.spool.acknowledge();
    }
  }

  close(): Promise<void> {
    return this.spool.close();
  }

  private async sendEvents(signal: AbortSignal): Promise<"delivered" | "disowned"> {
    const { log } = this.link;
    while (this.spool.pending > 0 || !this.finished) {
      if (this.spool.pending === 0) await once(this.appended, "event", { signal });
      if (this.spool.pending === 0) continue;
      const { id, text } = await this.spool.oldest();
      const reply = await this.post(id, text, signal);
      if (disowned(reply)) return "disowned";
      if (!succeeded(reply)) log.error({ id }, `An event was dropped, as ${reply.summary}`);
      await this.spool.acknowledge();
    }
    return "delivered";
  }

  private post(id: string, text: string, signal: AbortSignal): Promise<Reply> {
    const tryOnce = () => this.link.portal.postEvent(id, text, signal);
    return persist("deliver an event", tryOnce, { ...this.link, signal });
  }

  private async sendHeartbeats(signal: AbortSignal): Promise<"disowned"> {
    const { clock } = this.link;
    const periodMs = (this.request.leaseSec * 1000) / 4;
    const open = new Set<Promise<void>>();
    const lost = new AbortController();
    const stop = () => lost.abort();
    signal.addEventListener("abort", stop);

    const beat = async () => {
      const reply = await this.beat(lost.signal);
      if (succeeded(reply)) this.beats++;
      if (disowned(reply)) stop();
    };
    while (!signal.aborted && !lost.signal.aborted) {
      await clock.sleep(periodMs, lost.signal);
      // One that hangs must not hold back the next, nor may they pile up.
      if (lost.signal.aborted || open.size >= 4) continue;
      const sent = beat().finally(() => open.delete(sent));
      open.add(sent);
    }
    signal.throwIfAborted();
    return "disowned";
  }
}

export function eventOf<Type extends EventType>(
  { run, attempt, taskVersion }: Subject,
  clock: RunnerClock,
  type: Type,
  data: EventData<Type>,
): RunnerEvent {
  const timestamp = clock.now().toISOString();
  return runnerEventSchema.parse({ type, timestamp, data: { run, attempt, taskVersion, ...data } });
}
