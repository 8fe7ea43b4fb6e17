import { z } from "zod";
import { reportGraderSchema } from "./report";
import { reviewGraderSchema } from "./review";
import { rubricGraderSchema } from "./rubric";

/** `[metadata.assay.grader]`, under the keys that it is typed with. A task with none has a plain tests/test.sh. */
export const graderSchema = z.discriminatedUnion("kind", [
  reportGraderSchema,
  rubricGraderSchema,
  reviewGraderSchema,
]);
export type Grader = z.infer<typeof graderSchema>;

/** A grader that asks models. */
export type ModelGrader = Extract<Grader, { budget_usd: number }>;

export const asksModels = (grader: Grader | undefined): grader is ModelGrader =>
  grader !== undefined && "budget_usd" in grader;

/** Those whose judgment is the score. A manuscript's reviewer only stands beside it. */
export function judgesOf(grader: Grader | undefined): string[] {
  if (!asksModels(grader)) return [];
  return grader.kind === "rubric" ? [grader.model] : [...new Set(grader.reviewers)];
}

export function modelsOf(grader: Grader | undefined): string[] {
  if (!asksModels(grader)) return [];
  const named = grader.kind === "rubric" ? [grader.model] : [...grader.reviewers, grader.manuscript_reviewer];
  return [...new Set(named.filter((model) => model !== undefined))];
}
