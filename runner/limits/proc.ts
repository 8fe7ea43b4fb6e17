import { readdirSync, readFileSync } from "node:fs";

/** Empty if it cannot be read: a process or a cgroup may end at any moment. */
export function readKernelFile(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** The name may hold brackets, spaces and line breaks of its own. */
function statOf(dir: string): { state: string; parent: number } {
  const stat = readKernelFile(`${dir}/stat`);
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
export const statesOfThreads = (pid: number) =>
  numbered(`/proc/${pid}/task`)
    .map((thread) => statOf(`/proc/${pid}/task/${thread}`).state)
    .join("");

/** False if there is no such process, or it is not ours to signal. A negative `pid` names a process group. */
export function sendSignal(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
