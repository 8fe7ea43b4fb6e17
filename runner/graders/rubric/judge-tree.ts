import type { NoAnswer } from "@/lib/contracts/graders/judges";
import type { LeafFinding } from "@/lib/contracts/graders/rubric";
import { type RubricNode, withGrades } from "@/lib/scoring/rubric";
import type { Desk } from "../desk/types";
import { judgeOf, LeafJudge } from "./judge";
import { type Leaf, leavesByType } from "./leaves";
import type { ReplicatedPaper } from "./prompts";
import type { Submission } from "./submission";

export interface Judging {
  model: string;
  rubric: RubricNode;
  paper: ReplicatedPaper;
  submission: Submission;
  /** What earlier tries found, by path. */
  earlier: Map<string, LeafFinding>;
  /** Resolves once the finding is safe. */
  store(finding: LeafFinding): Promise<void>;
}

export interface JudgedTree {
  tree: RubricNode;
  /** How many leaves have no grade, for each reason. */
  problems: Map<NoAnswer, number>;
}

const STALE = "It was judged by another model or prompt, and is to be judged again.";

/** Judges each leaf that has no grade yet from this model and prompt. */
export async function judgeTree(desk: Desk, judging: Judging): Promise<JudgedTree> {
  const { model, rubric, paper, submission, earlier } = judging;
  const { prompt } = judgeOf(model);
  const grades = new Map<string, LeafFinding["grade"]>();
  const chosen = new Map<string, string[]>();
  for (const [path, finding] of earlier) {
    const { judge, grade, files } = finding;
    if (judge === null || (judge.model === model && judge.prompt === prompt)) {
      grades.set(path, grade);
      chosen.set(path, files);
    } else if (grade !== null) {
      // If this try is cut short too, what is stored must still be one judge's work.
      await judging.store({ ...finding, grade: null, reason: STALE, evidence: [], files: [] });
    }
  }

  const judge = new LeafJudge(desk, model, paper, submission);
  const problems = new Map<NoAnswer, number>();
  const settle = async (leaf: Leaf) => {
    const finding = await judge.judge(leaf, chosen.get(leaf.path));
    await judging.store(finding);
    grades.set(leaf.path, finding.grade);
    if (finding.problem) problems.set(finding.problem, (problems.get(finding.problem) ?? 0) + 1);
  };
  for (const leaves of leavesByType(rubric)) {
    const [first, ...rest] = leaves.filter(({ path }) => (grades.get(path) ?? null) === null);
    // The first fills the provider's cache, which calls made at the same moment would each pay for.
    if (first) await settle(first);
    await inParallel(rest, desk.parallel, settle);
  }
  return { tree: withGrades(rubric, (path) => grades.get(path)), problems };
}

/** After a failure it starts nothing more, but waits for what has begun, since that has been paid for. */
async function inParallel<Item>(items: Item[], width: number, work: (item: Item) => Promise<void>) {
  let next = 0;
  const worker = async () => {
    try {
      while (next < items.length) await work(items[next++]!);
    } finally {
      next = items.length;
    }
  };
  const ends = await Promise.allSettled(Array.from({ length: width }, worker));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
}
