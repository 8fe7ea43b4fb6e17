import { chmodSync, lstatSync } from "node:fs";

/** An agent may have taken permissions away from a file or a folder. They are lent for the work, and then put back. */
export async function withAccess<Result>(
  path: Buffer,
  needed: number,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const mode = lstatSync(path).mode & 0o7777;
  if ((mode & needed) === needed) return work();
  chmodSync(path, mode | needed);
  try {
    return await work();
  } finally {
    chmodSync(path, mode);
  }
}
