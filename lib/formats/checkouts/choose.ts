import { Refusal } from "@/lib/contracts/errors";
import { Known } from "../catalog/known";
import type { CheckoutOptions } from "./types";

const refuse = (message: string) => new Refusal("invalid", message);

/** Those that `--tasks` names, in their own order, or all of them. */
export function chooseTasks<Task extends { slug: string }>(
  tasks: readonly Task[],
  { tasks: wanted }: CheckoutOptions,
): Task[] {
  if (!wanted) return [...tasks];
  const known = new Known(
    "task",
    tasks.map(({ slug }) => slug),
  );
  const problem = wanted.map((slug) => known.problem(slug)).find((problem) => problem !== null);
  if (problem) throw refuse(`--tasks: ${problem}.`);
  return tasks.filter(({ slug }) => wanted.includes(slug));
}

/** The one of a checkout's benchmarks that `--benchmark` names, or the first. */
export function chooseBenchmark(
  slugs: readonly [string, ...string[]],
  { benchmark }: CheckoutOptions,
): string {
  const problem = benchmark !== undefined && new Known("benchmark", slugs).problem(benchmark);
  if (problem) throw refuse(`--benchmark: in this checkout ${problem}. To give it another slug, use --as.`);
  return benchmark ?? slugs[0];
}

export const namesJudges = ({ judges, manuscriptReviewer, judgeBudgetUsd }: CheckoutOptions) =>
  judges !== undefined || manuscriptReviewer !== undefined || judgeBudgetUsd !== undefined;

/** A grader's table, as it is typed, with the maintainer's choice of models and budget in place of its own. */
export function withJudges(
  grader: { kind: "rubric" | "review" } & Record<string, unknown>,
  { judges, manuscriptReviewer, judgeBudgetUsd }: CheckoutOptions,
): Record<string, unknown> {
  const budget = judgeBudgetUsd !== undefined && { budget_usd: judgeBudgetUsd };
  if (grader.kind === "review") {
    const reviewers = judges ?? grader.reviewers;
    if (!reviewers) throw refuse("Models review these tasks. Name each with --judge provider/model.");
    const manuscript = manuscriptReviewer && { manuscript_reviewer: manuscriptReviewer };
    return { ...grader, reviewers, ...manuscript, ...budget };
  }
  if (judges && judges.length > 1) throw refuse("A rubric has one judge. Give --judge once.");
  if (manuscriptReviewer) throw refuse("--manuscript-reviewer is for tasks whose papers are reviewed.");
  const model = judges?.[0] ?? grader.model;
  if (!model) throw refuse("A model judges these tasks. Name it with --judge provider/model.");
  return { ...grader, model, ...budget };
}
