import { setTimeout as sleep } from "node:timers/promises";
import { warmBoards } from "@/lib/services/boards/warm";
import type { Context } from "@/lib/services/context";
import { scanPending } from "@/lib/services/detectors/scan";
import { sendNotices } from "@/lib/services/notices/send";
import { logFailure } from "@/lib/services/outages";
import { fileRounds } from "@/lib/services/storage/rounds";
import { upkeepRounds } from "@/lib/services/upkeep/rounds";
import type { Closers } from "./closers";

const ROUND_EVERY_MS = 1000;
const MAIL_EVERY_MS = 5000;
const FILES_EVERY_MS = 10 * 60 * 1000;

export function startUpkeep(ctx: Context, closers: Closers): void {
  const stop = new AbortController();
  async function repeat(round: () => Promise<unknown>, everyMs: number): Promise<void> {
    while (!stop.signal.aborted) {
      await round().catch((err: unknown) => logFailure(ctx, err, "A round of upkeep failed"));
      await sleep(everyMs, null, stop).catch(() => undefined);
    }
  }
  // Apart, so that a slow mail server or a long scan holds up no lease.
  const running = Promise.all([
    repeat(upkeepRounds(ctx), ROUND_EVERY_MS),
    repeat(() => sendNotices(ctx, stop.signal), MAIL_EVERY_MS),
    repeat(() => scanPending(ctx, stop.signal), ROUND_EVERY_MS),
    repeat(fileRounds(ctx, stop.signal), FILES_EVERY_MS),
  ]);
  // It stores nothing, so a stop does not wait for it.
  warmBoards(ctx).catch((err: unknown) => {
    if (!stop.signal.aborted) logFailure(ctx, err, "A large board could not be computed ahead");
  });
  closers.add(() => {
    stop.abort();
    ctx.queue.bell.close();
    return running;
  });
}
