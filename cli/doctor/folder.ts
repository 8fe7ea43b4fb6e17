import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import path from "node:path";
import { fine, problem, reasonOf, type HealthVerdict, warning } from "@/lib/contracts/doctor";
import { formatBytes } from "@/lib/formats/wording";

const LEAST_BYTES = 2 ** 28;
/** Room for the largest workspace, packed and unpacked. */
const AMPLE_BYTES = 10 * 2 ** 30;

const nearest = (dir: string): string => (existsSync(dir) ? dir : nearest(path.dirname(dir)));

export function lookAtFolder(dir: string): HealthVerdict[] {
  const existing = nearest(dir);
  try {
    if (!statSync(existing).isDirectory()) throw new Error(`${existing} is a file`);
    accessSync(existing, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    const fix = "Give this user the folder, or set ASSAY_DATA_DIR to another.";
    return [problem(`${dir} cannot be used: ${reasonOf(error)}.`, fix)];
  }

  const { bavail, bsize } = statfsSync(existing);
  const free = bavail * bsize;
  const room = `${dir} ${existing === dir ? "has" : "will be made, with"} ${formatBytes(free)} free.`;
  const short = free < LEAST_BYTES ? problem : warning;
  const verdicts = [
    free < AMPLE_BYTES ? short(room, "Make room: one run's files can take 10 GB.") : fine(room),
  ];

  const secrets = path.join(dir, "secrets.json");
  if (existsSync(secrets) && (statSync(secrets).mode & 0o077) !== 0)
    verdicts.push(warning(`Others than its owner may use ${secrets}.`, "Give it the mode 600."));
  return verdicts;
}
