import { existsSync } from "node:fs";
import { mkdir, readdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import path from "node:path";
import { sha256 } from "@/lib/formats/signature";
import type { RunnerClock } from "./clock";
import { syncFolder } from "./files/durable";

const DAY_MS = 24 * 60 * 60 * 1000;

/** Far longer than a portal goes on sending a message, and a signature lasts only minutes. */
const KEEP_MS = 30 * DAY_MS;

export type Sighting = `${"message" | "attempt" | "cancelled"} ${string}`;

/** What the runner has seen, across restarts. Each sighting is an empty file. */
export class Sightings {
  private prunedAt = -Infinity;

  private constructor(
    private readonly dir: string,
    private readonly clock: RunnerClock,
  ) {}

  static async open(dir: string, clock: RunnerClock): Promise<Sightings> {
    await mkdir(dir, { recursive: true });
    return new Sightings(dir, clock);
  }

  has(sighting: Sighting): boolean {
    return existsSync(this.fileOf(sighting));
  }

  async record(...sightings: Sighting[]): Promise<void> {
    const now = this.clock.now();
    for (const file of sightings.map((sighting) => this.fileOf(sighting))) {
      await writeFile(file, "");
      await utimes(file, now, now);
    }
    await syncFolder(this.dir);
  }

  /** Does its work at most once a day. */
  async prune(): Promise<void> {
    const now = this.clock.now().getTime();
    if (now - this.prunedAt < DAY_MS) return;
    this.prunedAt = now;
    for (const name of await readdir(this.dir)) {
      const file = path.join(this.dir, name);
      if (now - (await stat(file)).mtimeMs > KEEP_MS) await rm(file);
    }
  }

  private fileOf(sighting: Sighting): string {
    return path.join(this.dir, sha256(sighting));
  }
}
