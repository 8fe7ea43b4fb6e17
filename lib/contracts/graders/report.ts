import { z } from "zod";

/** A script that writes JSON of its own shape, which data maps to metrics. */
export const reportGraderSchema = z.strictObject({
  kind: z.literal("report"),
});
export type ReportGrader = z.infer<typeof reportGraderSchema>;
