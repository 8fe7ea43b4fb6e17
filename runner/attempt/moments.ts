import { constants } from "node:fs";
import { copyFile, mkdir, readdir, rm } from "node:fs/promises";
import path from "node:path";
import type { FrozenBundle } from "@/lib/formats/bundle";

/** Each costs disk while the agent works, and one more grading after it. */
export const MAX_MOMENTS = 12;

/** The workspace as it was at one checkpoint. */
export interface Moment {
  usedMs: number;
  hash: string;
  archivePath: string;
}

/** In order of time. */
export async function momentsIn(dir: string): Promise<Moment[]> {
  const names = await readdir(dir).catch(() => []);
  return names
    .map((name) => {
      const [usedMs = "", hash = ""] = name.split("-");
      return { usedMs: Number(usedMs), hash, archivePath: path.join(dir, name) };
    })
    .sort((a, b) => a.usedMs - b.usedMs);
}

/** The index of the time whose loss leaves the smallest gap. The newest always stays. */
export function mostCrowded(times: readonly number[]): number {
  const gaps = times.slice(1).map((next, at) => next - (times[at - 1] ?? 0));
  return gaps.indexOf(Math.min(...gaps));
}

/** Keeps a copy of a checkpoint, and thins the copies so that they stay spread over the run. */
export async function keepMoment(dir: string, bundle: FrozenBundle, usedSec: number): Promise<void> {
  await mkdir(dir, { recursive: true });
  const name = `${Math.round(usedSec * 1000)}-${bundle.hash}`;
  await copyFile(bundle.archivePath, path.join(dir, name), constants.COPYFILE_FICLONE);
  const moments = await momentsIn(dir);
  if (moments.length > MAX_MOMENTS)
    await rm(moments[mostCrowded(moments.map(({ usedMs }) => usedMs))]!.archivePath);
}
