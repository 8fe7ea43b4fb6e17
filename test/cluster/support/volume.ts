import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, closeSync, openSync, rmdirSync, rmSync, writeSync } from "node:fs";
import path from "node:path";
import { skipping } from "../../../runner/testing/available";
import { scratchFolder } from "../../support/portal";

const mount = (dir, megabytes) =>
  spawnSync("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "tmpfs", dir]).status === 0;

/** A small disk of the test's own, in memory. Null where none can be mounted. */
export function smallVolume(megabytes) {
  const dir = scratchFolder();
  if (!mount(dir, megabytes)) {
    rmdirSync(dir);
    return null;
  }
  chmodSync(dir, 0o755);
  const filler = path.join(dir, "filler");
  return {
    dir,
    /** As another program would, to the last block. */
    fill() {
      const file = openSync(filler, "a");
      try {
        for (const block = Buffer.alloc(2 ** 20); ;) writeSync(file, block);
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      } finally {
        closeSync(file);
      }
    },
    makeRoom: () => rmSync(filler),
    remove() {
      execFileSync("umount", ["--lazy", dir]);
      rmdirSync(dir);
    },
  };
}

export function lacksVolumes() {
  const trial = smallVolume(1);
  trial?.remove();
  return !trial && skipping("the right to mount a tmpfs");
}
