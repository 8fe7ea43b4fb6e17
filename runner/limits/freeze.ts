import { readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { readText } from "./cgroup";

/** A process in the middle of a long write takes its signal only afterwards. */
const MAX_LOOKS = 200;
const LOOK_MS = 10;
/** A process can have the kernel wake it by a timer, and so work on while its clock stands still. */
const GUARD_MS = 250;

export type Thaw = () => Promise<void>;

/**
 * Stops all that descends from a sandbox's first process. Signals work where no cgroup can be had. Parents stop
 * first and go on last, so that no shell sees its child as stopped. What was stopped already stays so.
 */
export async function freezeDescendants(firstPid: number): Promise<Thaw> {
  const stopped = new Set<number>();
  const stopAwake = () => {
    const awake = descendants(firstPid).filter(isAwake);
    for (const pid of awake) if (send(pid, "SIGSTOP")) stopped.add(pid);
    return awake.length > 0;
  };
  for (let look = 0; stopAwake() && look < MAX_LOOKS; look++) await delay(LOOK_MS);
  const guard = setInterval(stopAwake, GUARD_MS);
  return () => {
    clearInterval(guard);
    // Listed afresh, as the id of a process that has ended may be another's by now.
    for (const pid of descendants(firstPid).reverse()) if (stopped.has(pid)) send(pid, "SIGCONT");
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
function descendants(firstPid: number): number[] {
  const children = new Map<number, number[]>();
  for (const pid of numbered("/proc")) {
    const { parent } = statOf(`/proc/${pid}`);
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(pid);
  }
  const found = new Set([firstPid]);
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found].slice(1);
}

const isAwake = (pid: number) =>
  numbered(`/proc/${pid}/task`).some((thread) => /[RSDI]/.test(statOf(`/proc/${pid}/task/${thread}`).state));

/** False if there is no such process, or it is not ours to signal. A negative `pid` names a process group. */
export function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
