import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

function within(...parts) {
  const dir = path.join(...parts);
  return existsSync(dir) ? readdirSync(dir).map((name) => path.join(dir, name)) : [];
}

export const heldAttempts = ({ dataDir }) => within(dataDir, "runner", "attempts");

/** `named` are the blobs that the portal's rows name. */
export function leftoverFiles({ portal, runners }, named) {
  const blobs = within(portal.dataDir, "blobs")
    .filter((folder) => !folder.endsWith("owner.json"))
    .flatMap((folder) => within(folder));
  return [
    ...runners.flatMap(heldAttempts),
    ...runners.flatMap(({ dataDir }) => within(dataDir, "runner", "scratch", "attempts")),
    ...blobs.filter((file) => !named.includes(path.basename(file))),
  ];
}

export const missingBlobs = ({ portal }, named) =>
  named.filter((blob) => !existsSync(path.join(portal.dataDir, "blobs", blob.slice(0, 2), blob)));

/** A sandbox's command line names the trial's folder, and so does its agent's. */
export function leftoverProcesses({ dir }) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const words = /^\d+$/.test(pid) ? readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0") : [];
      return words.some((word) => word.includes(`${dir}/`)) ? `${pid} (${words[0]})` : [];
    } catch {
      return [];
    }
  });
}
