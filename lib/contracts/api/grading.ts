import { z } from "zod";
import { figure } from "../common";
import { gradeNotesSchema } from "../findings";
import { stageTurnSchema } from "../graders/review";
import { billSchema } from "../spending";

/** How a run was graded, beyond its raw values. */
export const gradingViewSchema = gradeNotesSchema
  .omit({ measures: true })
  .required()
  .extend({
    /** Null if the grader gave no report of its tests. */
    tests: gradeNotesSchema.shape.tests.unwrap().nullable(),
    kind: z.enum(["script", "report", "rubric", "review"]),
    /** The grader only adds up what the agent says that it measured. */
    trustsLogs: z.boolean(),
    /** What its judges cost, which is no part of the agent's budget. Null if none was asked. */
    judging: billSchema.nullable(),
    /** Set while a rubric has leaves with no grade: the least and the most that the run can score. */
    incomplete: z.object({ low: z.number(), high: z.number(), ungraded: z.int(), total: z.int() }).nullable(),
    /** The workspace's score during the run, against the task's lines. Null if no checkpoint was graded. */
    overTime: z
      .object({
        checkpoints: z.array(z.object({ usedSec: z.number(), score: figure, completion: figure })),
        baseline: figure,
        reference: figure,
      })
      .nullable(),
    /** The agent's turns, in a task with stages. `feedback` is empty outside its lab. */
    stages: z.array(stageTurnSchema.extend({ title: z.string() })),
  });
export type GradingView = z.infer<typeof gradingViewSchema>;
