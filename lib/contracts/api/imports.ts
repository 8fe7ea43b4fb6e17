import { z } from "zod";
import { formatCount } from "../amounts";
import { statSchema } from "../benchmark";
import {
  idSchema,
  lineSchema,
  namedSchema,
  slugSchema,
  textSchema,
  timeSchema,
  webUrlSchema,
} from "../common";
import { IMPORT_LIMITS, whyTooLarge } from "../import-limits";
import { referenceRowSchema, RESULT_FORMATS, resultsSchema } from "../results";
import { VISIBILITIES } from "../status";
import { benchmarkViewSchema, boardEntrySchema, boardSchema } from "./boards";
import type { Endpoint } from "./endpoint";
import { pageSchemaOf, pagingSchema } from "./shared";

/** zod checks a list's length only after it has checked every item. */
const countedFirst = <Schema extends z.ZodType>(schema: Schema, why: (value: unknown) => string | null) =>
  z.preprocess((value: z.input<Schema>, context) => {
    const problem = why(value);
    if (problem) context.addIssue(problem);
    return value;
  }, schema);

const referencesSchema = countedFirst(z.array(referenceRowSchema).min(1), (rows) =>
  Array.isArray(rows) && rows.length > IMPORT_LIMITS.referenceRows
    ? `may have at most ${formatCount(IMPORT_LIMITS.referenceRows)} rows`
    : null,
);

const newBenchmarkSchema = z.strictObject({
  name: lineSchema(80).optional(),
  summary: textSchema(1000).optional(),
  /** `ratio` with references, else `none`. */
  normalization: benchmarkViewSchema.shape.normalization.optional(),
  floor: z.number().min(-IMPORT_LIMITS.value).max(IMPORT_LIMITS.value).optional(),
  defaultStat: statSchema.optional(),
  references: referencesSchema.optional(),
});
export type NewBenchmark = z.infer<typeof newBenchmarkSchema>;

const sourceUrlSchema = lineSchema(500)
  .pipe(webUrlSchema)
  .refine((url) => !/^[^/]*\/+[^/?#]*@/.test(url), "is public, so it must not hold a user name or password");

/** Strict, so that a mistyped `private` cannot publish a result. */
export const importRequestSchema = z.strictObject({
  benchmark: slugSchema,
  /** Needed only by someone in several labs; a token has its own. */
  lab: slugSchema.optional(),
  /** With none, the entries are on no track, and their budget is what the results state. */
  track: slugSchema.optional(),
  private: z.boolean().default(false),
  /** Where a reader can check the results. */
  source: sourceUrlSchema.optional(),
  results: countedFirst(resultsSchema, whyTooLarge),
  /** For maintainers: makes the benchmark from these results, unless it exists. */
  create: newBenchmarkSchema.optional(),
});
export type ImportRequest = z.infer<typeof importRequestSchema>;

/** `failed` counts the runs with no result, among both the added and the existing. */
const runCountsSchema = z.object({ added: z.int(), existing: z.int(), failed: z.int() });

export const importReportSchema = z.object({
  /** Null in a preview, and where no run was added. */
  id: idSchema.nullable(),
  format: z.enum(RESULT_FORMATS),
  benchmark: benchmarkViewSchema
    .pick({ slug: true, name: true, normalization: true, floor: true })
    .extend({ isNew: z.boolean(), tasks: z.int() }),
  lab: namedSchema,
  track: namedSchema.nullable(),
  /** What the rows are computed with: the benchmark's defaults. */
  ...boardSchema.pick({ stat: true, interval: true, unit: true }).shape,
  runs: runCountsSchema,
  entries: z.array(
    z.object({
      /** Null for a new entry in a preview. */
      id: idSchema.nullable(),
      name: z.string(),
      model: z.string().nullable(),
      isNew: z.boolean(),
      visibility: z.enum(VISIBILITIES),
      runs: runCountsSchema,
      /** With the runs that it had before. So is the row. */
      tasksCovered: z.int(),
      row: boardEntrySchema.pick({
        ...{ score: true, low: true, high: true, intervalNote: true, intervalMethod: true, rough: true },
        ...{ mean: true, unranked: true, runs: true, people: true, claims: true },
      }),
    }),
  ),
  notices: z.array(z.string()),
});
export type ImportReport = z.infer<typeof importReportSchema>;

const importSummarySchema = z.object({
  id: idSchema,
  createdAt: timeSchema,
  format: z.enum(RESULT_FORMATS),
  benchmark: namedSchema,
  lab: namedSchema,
  runs: z.int(),
});
export type ImportSummary = z.infer<typeof importSummarySchema>;

const takesResults = {
  method: "POST",
  access: "signed-in",
  body: importRequestSchema,
  maxBodyBytes: IMPORT_LIMITS.bodyBytes,
  response: importReportSchema,
} as const;

export const importEndpoints = {
  createImport: {
    ...takesResults,
    path: "/imports",
    summary: "Add runs that were made elsewhere, all or none. Runs that are already there are skipped",
    status: 201,
  },
  checkImport: {
    ...takesResults,
    path: "/imports/check",
    summary: "What an import would add, and the rows that it would give. Stores nothing",
  },
  listImports: {
    method: "GET",
    path: "/imports",
    summary: "Your labs' imports, newest first",
    access: "signed-in",
    query: pagingSchema.extend({ lab: slugSchema.optional() }),
    response: pageSchemaOf(importSummarySchema),
  },
} as const satisfies Record<string, Endpoint>;
