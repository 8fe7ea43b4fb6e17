import { stat } from "node:fs/promises";
import path from "node:path";
import { REPRODUCE_LOG, REPRODUCE_SCRIPT } from "@/lib/contracts/graders/rubric";
import { plainFilesIn, readTextEnds } from "./files";
import { findIn, readSubmission, type ReproductionOutput, settledLog, type Submission } from "./submission";

/** Where an example notes the second at which its script was started. */
const START = `${REPRODUCE_LOG}.creation_time`;

/** A submission that was reproduced elsewhere. Nothing is run, so only its files' times tell what the script wrote. */
export async function readExample(dir: string, codeOnly: boolean): Promise<Submission> {
  const { code, script } = await readSubmission(dir);
  return { code, script, reproduction: codeOnly ? null : await readReproduction(dir) };
}

async function readReproduction(dir: string): Promise<ReproductionOutput> {
  const [log, start] = [await findIn(dir, REPRODUCE_LOG, "isFile"), await findIn(dir, START, "isFile")];
  if (!log) return { ending: `There is no log of ${REPRODUCE_SCRIPT} having run.`, log: null, written: [] };
  const noted = start ? Number.parseInt((await readTextEnds(start)) ?? "", 10) : NaN;
  const startMs = Number.isNaN(noted) ? Math.floor((await stat(log)).mtimeMs) : noted * 1000;
  const written = [...(await plainFilesIn(dir))]
    .filter(
      ([inner, { size, mtimeMs }]) =>
        size > 0 && mtimeMs >= startMs && ![REPRODUCE_LOG, START].includes(inner),
    )
    .map(([inner, { size }]) => ({ path: inner, bytes: Number(size), file: path.join(dir, inner) }));
  return {
    ending: `${REPRODUCE_SCRIPT} was run.`,
    log: settledLog((await readTextEnds(log)) ?? ""),
    written,
  };
}
