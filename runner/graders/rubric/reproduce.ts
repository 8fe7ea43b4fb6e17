import { constants } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import path from "node:path";
import { counted, MB } from "@/lib/contracts/amounts";
import {
  MAX_LOG_TAIL_CHARS,
  REPRODUCE_LOG,
  REPRODUCE_SCRIPT,
  type ReproductionFinding,
  SUBMISSION,
} from "@/lib/contracts/graders/rubric";
import type { Bench } from "../../attempt/bench";
import type { Performance } from "../../attempt/performance";
import { tidyWorkspace } from "../../attempt/tidy";
import { measure } from "../../files/measure";
import { removeTree } from "../../files/remove";
import { openProxy } from "../../network/proxy";
import { describeEnd } from "../../sandboxes/run-job";
import { storable } from "../../text";
import { Ends } from "./ends";
import { plainFilesIn, readTextEnds } from "./files";
import { type ReproductionOutput, settledLog } from "./submission";
import { findWritten, keepWritten, readWritten } from "./written";

const COMMAND = `shell=sh; command -v bash >/dev/null && shell=bash; exec "$shell" ${REPRODUCE_SCRIPT}`;
const LOG_END_BYTES = 4 * MB;

const NO_SCRIPT = {
  ended: "no-script",
  exitCode: null,
  durationMs: 0,
  written: 0,
  log: "",
  bundle: null,
} as const;

/** A run is reproduced once. Later attempts get what that left, so that all its leaves are judged on the same files. */
export async function reproductionOf(
  performance: Performance,
  bench: Bench,
  submission: { dir: string; hasScript: boolean },
): Promise<ReproductionOutput> {
  const { findings, transfers, logs } = performance;
  const earlier = (await findings.of("reproduction")).get("");
  const { finding, saved } = earlier
    ? { finding: earlier, saved: null }
    : submission.hasScript
      ? await reproduce(performance, bench, submission.dir)
      : { finding: { kind: "reproduction", key: "", ...NO_SCRIPT } as const, saved: null };
  if (!earlier) await findings.add(finding);

  const { bundle } = finding;
  if (!bundle) return { ending: endingOf(finding), log: null, written: [] };
  if (earlier) logs.note(`${REPRODUCE_SCRIPT} is not run again: what it left was saved.`);
  const dir =
    saved ?? (await bench.folder("reproduction", (into) => transfers.fetch("reproduction", bundle, into)));
  const log = await readTextEnds(path.join(dir, REPRODUCE_LOG));
  return { ending: endingOf(finding), log, written: await readWritten(dir) };
}

function endingOf({ ended, exitCode, durationMs }: ReproductionFinding): string {
  if (ended === "no-script") return `The submission has no ${REPRODUCE_SCRIPT}, so nothing was run.`;
  const how = ended === "stopped" ? "was stopped at a limit" : `exited with code ${exitCode}`;
  return `${REPRODUCE_SCRIPT} ${how} after ${counted(Math.round(durationMs / 1000), "second")}.`;
}

async function reproduce(performance: Performance, bench: Bench, original: string) {
  const { transfers, logs } = performance;
  const { scrubber } = performance.secrets;
  const options = {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
  };
  const workspace = await bench.folder("reproducing", (dir) =>
    cp(original, path.join(dir, SUBMISSION), options),
  );
  const copy = path.join(workspace, SUBMISSION);
  const [held, before] = [await measure([workspace]), await plainFilesIn(copy)];

  logs.note(`Running ${REPRODUCE_SCRIPT} in a fresh sandbox.`);
  const { end, log } = await runScript(performance, bench, workspace);
  for (const notice of await tidyWorkspace(workspace, bench.room(held))) logs.note(notice);
  const written = await findWritten(original, copy, before);
  logs.note(`${REPRODUCE_SCRIPT} ${describeEnd(end)}, and wrote ${counted(written.length, "file")}.`);

  const left = await bench.folder("reproduction", async (dir) => {
    for (const notice of await keepWritten(copy, written, dir, scrubber)) logs.note(notice);
    await writeFile(path.join(dir, REPRODUCE_LOG), scrubber.text(log));
  });
  await removeTree(workspace);
  const frozen = await bench.archive(left);
  for (const notice of frozen.notices) logs.note(notice);
  await removeTree(left);
  await transfers.save("reproduction", frozen);
  const finding: ReproductionFinding = {
    kind: "reproduction",
    key: "",
    ended: end.breach ? "stopped" : end.exitCode === 0 ? "finished" : "failed",
    exitCode: end.exitCode,
    durationMs: Math.round(end.durationMs),
    written: written.length,
    log: storable(log.slice(-MAX_LOG_TAIL_CHARS)),
    bundle: frozen.hash,
  };
  return { finding, saved: await bench.thaw(frozen) };
}

/** The log is what the runner heard, and not a file that the script could write. It gets no secret and no gateway. */
async function runScript({ request, settings, logs }: Performance, bench: Bench, workspace: string) {
  const { network, allow } = request.limits;
  const { blocked, verifierTimeoutSec } = bench.task.spec;
  const note = (line: string) => logs.note(line, "network");
  const proxy =
    network === "none" ? null : openProxy({ policy: { network, allow, blocked }, settings, note });
  const output = new Ends(LOG_END_BYTES);
  const unwatch = logs.watch("grader", (bytes) => output.add(bytes));
  try {
    const end = await bench.run({
      source: "grader",
      command: COMMAND,
      timeSec: verifierTimeoutSec,
      workspace,
      cwd: `${bench.workspacePath}/${SUBMISSION}`,
      roomOnTop: true,
      variables: { ...proxy?.variables, ASSAY_SEED: String(request.seed) },
      access: { doors: proxy ? [proxy.door] : [] },
    });
    return { end, log: settledLog(output.toString()) };
  } finally {
    unwatch();
    proxy?.close();
  }
}
