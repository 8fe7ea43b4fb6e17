import { z } from "zod";
import { lineSchema, slugSchema } from "../common";

/** A JSONPath (RFC 9535). */
const pathSchema = lineSchema(500);

const valueSchema = z.union(
  [
    pathSchema,
    z.strictObject({
      path: pathSchema,
      /** What the report's number is multiplied by. */
      scale: z.number().optional(),
      /** Without it, the path may find only one value. */
      combine: z.literal("mean").optional(),
    }),
    z.strictObject({
      /** Metrics of any sub-task, each as SUBTASK.METRIC. */
      mean: z.array(lineSchema(130)).min(2).max(100),
      /** What a part with no result counts as, so long as another has one. */
      missing: z.number().optional(),
    }),
  ],
  'must be a path such as "$.scores.test", a table of path, scale and combine, or a table of mean and missing',
);
export type ReportValue = z.infer<typeof valueSchema>;

/** A script that writes JSON of its own shape, which data maps to metrics. */
export const reportGraderSchema = z.strictObject({
  kind: z.literal("report"),
  /** What the report holds in place of a result, besides null and NaN. */
  no_result: z
    .array(z.union([z.string().max(100), z.number()]))
    .max(20)
    .optional(),
  /** By sub-task, then by metric. */
  values: z.record(slugSchema, z.record(slugSchema, valueSchema)),
});
export type ReportGrader = z.infer<typeof reportGraderSchema>;
