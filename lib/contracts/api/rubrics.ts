import { z } from "zod";
import { REQUIREMENT_TYPES } from "@/lib/scoring/rubric";
import { figure } from "../common";
import type { Endpoint } from "./endpoint";

export const rubricScoreSchema = z.object({
  /** Null while a leaf that carries weight has no valid grade. It then lies between `low` and `high`. */
  score: figure,
  low: z.number(),
  high: z.number(),
  leaves: z.object({ total: z.int(), passed: z.int(), failed: z.int(), ungraded: z.int() }),
});

export const rubricReportSchema = rubricScoreSchema.extend({
  codeDev: z.boolean(),
  /** The total that the file holds for the whole tree. It plays no part in the score. */
  stated: figure,
  types: z.array(rubricScoreSchema.extend({ type: z.enum(REQUIREMENT_TYPES) })),
  /** The first hundred leaves with no valid grade. A path counts from 1 at each level. */
  ungraded: z.array(z.object({ path: z.string(), id: z.string().nullable() })),
});
export type RubricReport = z.infer<typeof rubricReportSchema>;

export const rubricEndpoints = {
  scoreRubric: {
    method: "POST",
    path: "/rubrics/score",
    summary: "Recomputes a graded rubric tree from its leaves, and stores nothing",
    access: "public",
    query: z.strictObject({ codeDev: z.stringbool().default(false) }),
    // The reader checks the nodes, as a recursive schema would follow a tree of any depth.
    body: z
      .looseObject({})
      .describe("The root node. A node has weight and sub_tasks; a leaf also has score and task_category."),
    // Anyone may ask, so this bounds the cost. The largest published tree that we know is 3 MB.
    maxBodyBytes: 4 * 1024 * 1024,
    response: rubricReportSchema,
  },
} as const satisfies Record<string, Endpoint>;
