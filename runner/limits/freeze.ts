import { readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { stopwatch } from "../clock";
import { readText } from "./cgroup";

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
      if (send(pid, "SIGSTOP")) stopped.add(pid);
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
    for (const { pid } of descendants(firstPid).reverse()) if (stopped.has(pid)) send(pid, "SIGCONT");
    return Promise.resolve();
  };
}

/** The name may hold brackets, spaces and line breaks of its own. */
function statOf(dir: string): { state: string; parent: number } {
  const stat = readText(`${dir}/stat`);
  const [state = "", parent] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state, parent: Number(parent) };
}

function numbered(dir: string): number[] {
  try {
    return readdirSync(dir).map(Number).filter(Number.isInteger);
  } catch {
    return [];
  }
}

/** Each comes after its parent. */
export function descendants(firstPid: number): { pid: number; parent: number }[] {
  const children = new Map<number, number[]>();
  for (const pid of numbered("/proc")) {
    const { parent } = statOf(`/proc/${pid}`);
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(pid);
  }
  const parents = new Map([[firstPid, 0]]);
  for (const parent of parents.keys()) for (const pid of children.get(parent) ?? []) parents.set(pid, parent);
  return [...parents].slice(1).map(([pid, parent]) => ({ pid, parent }));
}

/** A letter for each. */
const statesOfThreads = (pid: number) =>
  numbered(`/proc/${pid}/task`)
    .map((thread) => statOf(`/proc/${pid}/task/${thread}`).state)
    .join("");

/** False if there is no such process, or it is not ours to signal. A negative `pid` names a process group. */
export function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
