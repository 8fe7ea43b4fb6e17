import { readdirSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";

const SLASH = Buffer.from("/");

/** Paths stay bytes, because an agent's file names need not be UTF-8. */
export function childPaths(dir: Buffer): Buffer[] {
  return readdirSync(dir, { encoding: "buffer" }).map((name) => Buffer.concat([dir, SLASH, name]));
}

/**
 * Walks use synchronous calls, which are several times quicker than the thread pool's. Awaiting this between
 * entries keeps heartbeats and the other runs' limits on time.
 */
export function stepPacer(): () => Promise<void> | undefined {
  let steps = 0;
  return () => (++steps % 256 === 0 ? nextTurn() : undefined);
}
