import { setTimeout as delay } from "node:timers/promises";
import { stopwatch } from "../clock";
import { descendants, sendSignal, statesOfThreads } from "./proc";

/** A process in the middle of a long write takes its signal only afterwards. */
const MAX_LOOKS = 200;
const LOOK_MS = 10;
/** After these, no process waits for its parent to stop. */
const ORDERLY_LOOKS = 100;
/** A process can have the kernel wake it by a timer, and so work on while its clock stands still. */
const GUARD_MS = 250;
/** A look reads all of the host's processes, and a pause can last for hours. */
const GUARD_SHARE = 1 / 50;

export type Thaw = () => Promise<void>;

/**
 * Stops all that descends from a sandbox's first process. Signals work where no cgroup can be had. Parents stop
 * first and go on last, so that no shell sees its child as stopped. What was stopped already stays so.
 */
export async function freezeDescendants(firstPid: number): Promise<Thaw> {
  const stopped = new Set<number>();
  const stopAwake = (orderly: boolean) => {
    const states = new Map<number, string>();
    let anyAwake = false;
    for (const { pid, parent } of descendants(firstPid)) {
      const state = statesOfThreads(pid);
      states.set(pid, state);
      if (!/[RSDI]/.test(state)) continue;
      anyAwake = true;
      // A parent that waits for its child looks at the child before it takes its own signal.
      if (orderly && /[RS]/.test(states.get(parent) ?? "")) continue;
      if (sendSignal(pid, "SIGSTOP")) stopped.add(pid);
    }
    return anyAwake;
  };
  for (let look = 0; stopAwake(look < ORDERLY_LOOKS) && look < MAX_LOOKS; look++) await delay(LOOK_MS);

  let guard = setTimeout(function lookAgain() {
    const cost = stopwatch();
    stopAwake(false);
    guard = setTimeout(lookAgain, Math.max(GUARD_MS, cost() / GUARD_SHARE));
  }, GUARD_MS);
  return () => {
    clearTimeout(guard);
    // Listed afresh, as the id of a process that has ended may be another's by now.
    for (const { pid } of descendants(firstPid).reverse()) if (stopped.has(pid)) sendSignal(pid, "SIGCONT");
    return Promise.resolve();
  };
}
