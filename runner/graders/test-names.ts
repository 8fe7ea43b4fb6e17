import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { messageOf } from "@/lib/contracts/errors";
import type { GradeNotes } from "@/lib/contracts/findings";
import type { Bench } from "../attempt/bench";
import type { Performance } from "../attempt/performance";
import type { AttemptVerdict } from "../attempt/verdict";
import { gradeOnce, type Script } from "./script";

type Tests = NonNullable<GradeNotes["tests"]>;

const NAMES = "names.json";

/**
 * Tests' names become public, and code that ran beside the answers can write them into the report. So under
 * `shared` isolation a test keeps only a name that it also has on the task's starting files.
 */
export async function withTrustedNames(
  performance: Performance,
  bench: Bench,
  script: Script,
  verdict: AttemptVerdict,
): Promise<AttemptVerdict> {
  if (bench.task.spec.isolation !== "shared" || verdict.status !== "graded" || !verdict.notes?.tests?.length)
    return verdict;
  const trusted = await namesAtStart(performance, bench, script).catch((error: unknown) => {
    performance.signal.throwIfAborted();
    bench.logs.note(`The tests' names are withheld. ${messageOf(error)}`, "grader");
    return [];
  });
  return { ...verdict, notes: { ...verdict.notes, tests: rename(verdict.notes.tests, trusted) } };
}

/** Nor is the order kept, or a name's repeats, as they could spell something out too. */
function rename(tests: Tests, trusted: string[]): Tests {
  const others = [...tests];
  const named = trusted.flatMap((name) => {
    const index = others.findIndex((test) => test.name === name);
    return index < 0 ? [] : others.splice(index, 1);
  });
  const outcomes = others.map(({ passed }) => passed).sort((a, b) => Number(b) - Number(a));
  return [...named, ...outcomes.map((passed, index) => ({ name: `Unnamed test ${index + 1}`, passed }))];
}

/** They are found once for a runner. A grading that lists none may have failed by chance, and is not kept. */
function namesAtStart({ request, tasks, signal }: Performance, bench: Bench, script: Script) {
  async function fill(dir: string): Promise<void> {
    bench.logs.note("Grading the task's starting files, for the names of its tests.", "grader");
    const grading = await gradeOnce(bench, await bench.startingWorkspace(), script);
    const names = "reward" in grading ? grading.reward.testNames : undefined;
    if (!names?.length) throw new Error("The starting files gave no list of tests.");
    await mkdir(dir, { recursive: true });
    await writeFile(path.join(dir, NAMES), JSON.stringify(names));
  }
  return tasks.use(
    `tests of ${request.taskVersion}`,
    { fill, signal },
    async (dir) => JSON.parse(await readFile(path.join(dir, NAMES), "utf8")) as string[],
  );
}
