import { chmod } from "node:fs/promises";
import { isRefusal } from "@/lib/contracts/errors";
import type { GradeNotes } from "@/lib/contracts/findings";
import type { TaskSpec } from "@/lib/contracts/task";
import { readReward, type Reward } from "@/lib/formats/reward";
import { measure } from "../files/measure";
import { removeTree } from "../files/remove";
import { type Bench, describeEnd } from "../attempt/bench";
import type { Verdict } from "../attempt/verdict";
import { readRewardFiles } from "./reward-files";

export type Reading = Reward & { notes?: GradeNotes };

/** A grader that is one command, which sees ASSAY_TESTS and writes in ASSAY_VERIFIER_LOGS. */
export interface Script {
  command: string;
  variables?: Record<string, string>;
  /** Reads the folder that it wrote in, once it has ended. A `Refusal` says why there is no result. */
  read(dir: string, spec: TaskSpec): Promise<Reading>;
}

export const TEST_SCRIPT: Script = {
  command: 'shell=sh; command -v bash >/dev/null && shell=bash; exec "$shell" "$ASSAY_TESTS/test.sh"',
  read: async (dir, spec) => readReward(await readRewardFiles(dir), spec),
};

export type Grading = { reward: Reading } | { problem: string };

/** Grades a copy of the agent's workspace, and where that fails, finds out whose fault it was. */
export async function gradeByScript(bench: Bench, workspace: string, script = TEST_SCRIPT): Promise<Verdict> {
  const grading = await gradeOnce(bench, workspace, script);
  if ("reward" in grading) {
    const { valid, results, notes } = grading.reward;
    return valid > 0
      ? { status: "graded", results, ...(notes && { notes }) }
      : { status: "failed", detail: "The grader found no valid result in what the agent left." };
  }

  bench.logs.note(`${grading.problem} Grading the task's starting files, to tell whose fault that is.`);
  const control = await gradeOnce(bench, await bench.startingWorkspace(), script);
  return "reward" in control
    ? {
        status: "failed",
        detail: `The grader works on the starting files, but not on the agent's. ${grading.problem}`,
      }
    : {
        status: "infrastructure",
        detail: `The grader fails on the task's own starting files. ${control.problem}`,
      };
}

/** One grading, with no search for whose fault a problem is. It removes the workspace. */
export async function gradeOnce(bench: Bench, given: string, script = TEST_SCRIPT): Promise<Grading> {
  const { spec, tests } = bench.task;
  const workspace =
    spec.isolation === "split" && spec.execute ? await execute(bench, spec.execute, given) : given;
  const verifier = await bench.folder("verifier");
  const end = await bench.run({
    source: "grader",
    command: script.command,
    variables: script.variables,
    timeSec: spec.verifierTimeoutSec,
    workspace,
    roomOnTop: true,
    shown: {
      ASSAY_TESTS: { source: tests, target: "/tests", writable: false },
      ASSAY_VERIFIER_LOGS: { source: verifier, target: "/logs/verifier", writable: true },
    },
  });
  await removeTree(workspace);
  const shared = spec.isolation === "shared";
  // Some graders write a placeholder first, which must not pass for the result of one that was cut short.
  // Harbor's graders, though, may exit with the code of the tests that the agent failed.
  if (end.breach || (!shared && end.exitCode !== 0)) return { problem: `The grader ${describeEnd(end)}.` };

  // Code that ran beside the answers can put them in the reward file, so quotes go where no lab reads them.
  try {
    await chmod(verifier, 0o700);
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

/** Runs the agent's code apart from the answers. However it ends, the grader judges what it wrote. */
async function execute(bench: Bench, command: string, workspace: string): Promise<string> {
  const held = await measure([workspace]);
  const timeSec = bench.task.spec.verifierTimeoutSec;
  const end = await bench.run({ source: "grader", command, timeSec, workspace, roomOnTop: true });
  if (end.breach || end.exitCode !== 0)
    bench.logs.note(`The step that runs the agent's code ${describeEnd(end)}.`);
  // That code could have left a link to /tests, for the grader to follow to the answers.
  return bench.thaw(await bench.freeze(workspace, held));
}
