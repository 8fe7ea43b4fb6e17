/** By code unit, because a locale's collation differs between machines. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function inTaskOrder<T extends { task: string }>(tasks: readonly T[]): T[] {
  return tasks.toSorted((a, b) => compareText(a.task, b.task));
}
