import { chmod, cp, readdir } from "node:fs/promises";
import { isRefusal } from "@/lib/contracts/errors";
import type { GradeNotes } from "@/lib/contracts/findings";
import type { TaskSpec } from "@/lib/contracts/task";
import type { Reward } from "@/lib/formats/reward";
import { measure } from "../files/measure";
import { removeTree } from "../files/remove";
import type { Bench } from "../attempt/bench";
import type { AttemptVerdict } from "../attempt/verdict";
import { restoreOwnLinks } from "../images/links";
import { describeEnd, type JobEnd, NotStarted } from "../sandboxes/run-job";
import { readTestResults } from "./test-results";

export type ScriptReward = Reward & {
  notes?: GradeNotes;
  /** Of all the tests in its report, the skipped too. */
  testNames?: string[];
};

/** A grader that is one command, which sees ASSAY_TESTS and writes in ASSAY_VERIFIER_LOGS. */
export interface Script {
  command: string;
  variables?: Record<string, string>;
  /** Reads the folder that it wrote in, once it has ended. A `Refusal` says why there is no result. */
  read(dir: string, spec: TaskSpec): Promise<ScriptReward>;
}

/** In a task's own environment, the script's first line chooses what runs it, as under Harbor. */
const RUN_TESTS = `
script=$ASSAY_TESTS/test.sh shell=sh
read -r first <"$script"
case $ASSAY_WORKDIR:$first in ?*:'#!'*) exec "$script" ;; esac
command -v bash >/dev/null && shell=bash
exec "$shell" "$script"`;

export const TEST_SCRIPT: Script = { command: RUN_TESTS, read: readTestResults };

/** With `testsFailed`, the task has said that such an end is how its tests fail. */
export type ScriptOutcome = { reward: ScriptReward } | { problem: string; testsFailed?: true };

/** From here on, a shell's codes for a program that is missing, cannot be run or was killed. */
const CANNOT_RUN = 126;

/** Grades a copy of the agent's workspace, and where that fails, finds out whose fault it was. */
export async function gradeByScript(
  bench: Bench,
  workspace: string,
  script = TEST_SCRIPT,
): Promise<AttemptVerdict> {
  const left = bench.task.system?.leftAs;
  const grading = await (left
    ? gradeContainer(bench, workspace, script, left)
    : gradeOnce(bench, workspace, script));
  if ("reward" in grading) {
    const { valid, results, notes } = grading.reward;
    return valid > 0
      ? { status: "graded", results, ...(notes && { notes }) }
      : { status: "failed", detail: "The grader found no valid result in what the agent left." };
  }

  if (grading.testsFailed) return { status: "failed", detail: grading.problem };

  bench.logs.note(`${grading.problem} Grading the task's starting files, to tell whose fault that is.`);
  const control = await gradeOnce(bench, await bench.startingWorkspace(), script);
  return "reward" in control || control.testsFailed
    ? {
        status: "failed",
        detail: `The grader works on the starting files, but not on the agent's. ${grading.problem}`,
      }
    : {
        status: "infrastructure",
        detail: `The grader fails on the task's own starting files. ${control.problem}`,
      };
}

/** An agent can leave a container that will not start, as by removing its shell. An engine may also fail once. */
async function gradeContainer(
  bench: Bench,
  workspace: string,
  script: Script,
  image: string,
): Promise<ScriptOutcome> {
  for (let tries = 2; ;) {
    try {
      return await gradeOnce(bench, workspace, script, image);
    } catch (error) {
      if (!(error instanceof NotStarted)) throw error;
      bench.logs.note(error.message, "grader");
      if (--tries === 0) return { problem: "The container that the agent left does not start." };
    }
  }
}

/** One grading, with no search for whose fault a problem is. It removes the workspace. */
export async function gradeOnce(
  bench: Bench,
  given: string,
  script = TEST_SCRIPT,
  image?: string,
): Promise<ScriptOutcome> {
  const { spec } = bench.task;
  const workspace =
    spec.isolation === "split" && spec.execute ? await execute(bench, spec.execute, given) : given;
  const verifier = await bench.folder("verifier");
  const end = await runScript(bench, script, { workspace, verifier, image });
  await removeTree(workspace);
  await chmod(verifier, 0o700);
  const shared = spec.isolation === "shared";
  if (spec.failsWithoutReward && (await stoppedShort(end, verifier)))
    return {
      problem: `The tests failed: the grader ${describeEnd(end)}, and wrote no reward.`,
      testsFailed: true,
    };
  // Some graders write a placeholder first, which must not pass for the result of one that was cut short.
  // Harbor's graders, though, may exit with the code of the tests that the agent failed.
  if (end.breach || (!shared && end.exitCode !== 0)) return { problem: `The grader ${describeEnd(end)}.` };

  // Code that ran beside the answers can put them in the reward file, so quotes go where no lab reads them.
  try {
    const reward = await script.read(verifier, spec);
    for (const notice of reward.notices) bench.logs.note(notice, shared ? "grader" : "runner");
    return { reward };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (!shared) return { problem: error.message };
    bench.logs.note(error.message, "grader");
    return { problem: `The grader ${describeEnd(end)}, and left no readable reward. Its log says why.` };
  }
}

async function stoppedShort({ breach, exitCode }: JobEnd, verifier: string): Promise<boolean> {
  if (breach || !exitCode || exitCode >= CANNOT_RUN) return false;
  return !(await readdir(verifier)).some((name) => name.startsWith("reward."));
}

async function runScript(
  bench: Bench,
  { command, variables }: Script,
  { workspace, verifier, image }: { workspace: string; verifier: string; image?: string },
) {
  const { task } = bench;
  const writable = task.system?.root ?? false;
  const copy = (dir: string) => cp(task.tests, dir, { recursive: true, verbatimSymlinks: true });
  // Under Harbor, tests can write beside themselves.
  const tests = writable ? await bench.folder("tests", copy) : task.tests;
  await restoreOwnLinks(bench, workspace);
  const proxy = bench.openGradingProxy();
  try {
    return await bench.run({
      source: "grader",
      command,
      variables: { ...task.variables.verifier, ...proxy?.variables, ...variables },
      access: { doors: proxy ? [proxy.door] : [] },
      timeSec: task.spec.verifierTimeoutSec,
      workspace,
      image,
      roomOnTop: true,
      shown: {
        ASSAY_TESTS: { source: tests, target: "/tests", writable },
        ASSAY_VERIFIER_LOGS: { source: verifier, target: "/logs/verifier", writable: true },
      },
    });
  } finally {
    proxy?.close();
  }
}

/** Runs the agent's code apart from the answers. However it ends, the grader judges what it wrote. */
async function execute(bench: Bench, command: string, workspace: string): Promise<string> {
  const held = await measure([workspace]);
  const timeSec = bench.task.spec.verifierTimeoutSec;
  await restoreOwnLinks(bench, workspace);
  const end = await bench.run({ source: "grader", command, timeSec, workspace, roomOnTop: true });
  if (end.breach || end.exitCode !== 0)
    bench.logs.note(`The step that runs the agent's code ${describeEnd(end)}.`);
  // That code could have left a link to /tests, for the grader to follow to the answers.
  return bench.thaw(await bench.freeze(workspace, held));
}
