import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "@/lib/client/api";
import { notice } from "../terminal/output";
import { Unreachable } from "./client";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5000;

/** Long enough for a portal to be upgraded under someone who is following a submission. */
const FOLLOWING_PATIENCE_MIN = 10;

export const isOutage = (error: unknown) =>
  error instanceof Unreachable || (error instanceof ApiError && error.status >= 500);

/** Repeats a request that is safe to repeat, for as long as an outage lasts or up to `patienceMin`. */
export async function throughOutages<Result>(patienceMin: number, request: () => Promise<Result>) {
  let deadline: number | undefined;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      const result = await request();
      if (deadline !== undefined) notice("The portal is back.");
      return result;
    } catch (error) {
      if (!isOutage(error)) throw error;
      if (deadline === undefined) notice(`Lost the portal. Trying again for up to ${patienceMin} min.`);
      deadline ??= performance.now() + patienceMin * 60_000;
      if (performance.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}

/** For the reads of a command that waits. Many of those at one address can pass the portal's rate, and then take turns. */
export async function whileFollowing<Result>(read: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + FOLLOWING_PATIENCE_MIN * 60_000;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      return await throughOutages(FOLLOWING_PATIENCE_MIN, read);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 429) || performance.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}

/** Gives the pause between two looks at a submission: short at first, and longer for runs that take hours. */
export function pollingPause(): () => Promise<void> {
  const start = performance.now();
  return () => sleep(Math.min(FIRST_PAUSE_MS + (performance.now() - start) / 60, LONGEST_PAUSE_MS));
}
