import { z } from "zod";
import { figure, lineSchema, slugSchema, textSchema, webUrlSchema } from "./common";
import { REFERENCE_KINDS } from "./task";

export { NOTHING_PUBLISHED, OWN_SCORE, UNKNOWN_BUDGET } from "./constants";

/** Where a figure was read. `note` says how, where that bears on trusting it. */
export const sourceSchema = z.object({
  label: lineSchema(300),
  url: webUrlSchema.nullable(),
  note: textSchema(500).nullable(),
});
export type Source = z.infer<typeof sourceSchema>;

/** What one run was allowed. Null is undisclosed, never zero. */
export const budgetSchema = z.object({
  hours: z.number().positive().nullable(),
  usd: z.number().nonnegative().nullable(),
  hardware: lineSchema(120).nullable(),
});
export type Budget = z.infer<typeof budgetSchema>;

/** A total that someone else states. It is shown beside ours and never ranked by. */
export const claimSchema = z.object({
  stat: z.string(),
  score: z.number(),
  /** The printed ±, whatever the source means by it. */
  spread: figure,
  /** One unit in the last printed place: a smaller difference is rounding. */
  precision: z.number().nonnegative(),
  /** What the runs that came with it give, where it covers only those. Null compares it with the row's own figure. */
  recomputed: figure,
});
export type Claim = z.infer<typeof claimSchema>;

const rawResults = z.record(z.string(), z.record(z.string(), figure));

/** A paper's aggregates, for an entry whose runs are not published. */
export const reportedSchema = z.object({
  runsPerTask: z.int().positive().nullable(),
  /** Only the statistics that the source gives. Each is read at the finest grain that it has. */
  stats: z.array(
    z.object({
      stat: z.string(),
      /** Each task's score on the board's scale. Null is no valid result. */
      tasks: z.record(z.string(), figure).nullable(),
      /** The rate of each category of tasks, where that is the finest grain. */
      categories: z.record(z.string(), z.number()).nullable(),
      total: figure,
      /** The raw values printed for each task. They are shown, and the task's score above is what counts. */
      raw: z.record(z.string(), rawResults).nullable(),
    }),
  ),
  /** The tasks that its totals and category rates were taken over. They say nothing of a board with others. */
  covers: z.array(z.string()).optional(),
  /** Set where the figures are shares of tasks passed: one unit in their last printed place. */
  passRatePrecision: z.number().nonnegative().nullable(),
  /** By task. */
  completion: z.record(z.string(), z.number()).nullable(),
  improvementRate: figure,
  /** Means over its runs. */
  costUsd: figure,
  hours: figure,
});
export type Reported = z.infer<typeof reportedSchema>;

/** A published total for one measure. With `of`, it is a share of that many, and gets Wilson's interval. */
const figuresSchema = z.record(
  z.string(),
  z.object({ value: z.number(), spread: figure, of: z.int().positive().nullable() }),
);

/** What an entry that this portal did not run says about itself. */
export const outsideSchema = z.object({
  source: sourceSchema.nullable(),
  /** The day its results were made or published. */
  date: z.iso.date().nullable(),
  /** Null takes its track's. */
  budget: budgetSchema.nullable(),
  /** Set for timed attempts by people. They are drawn across the board only once a maintainer vouches. */
  people: z.object({ n: z.int().positive().nullable(), vouched: z.boolean() }).nullable(),
  claims: z.array(claimSchema),
  reported: reportedSchema.nullable(),
  figures: figuresSchema,
  notes: z.array(textSchema(1000)),
});
export type Outside = z.infer<typeof outsideSchema>;

export const UNITS = ["score", "percent"] as const;
export type Unit = (typeof UNITS)[number];

/** A view of figures that stand beside the score and never change a rank. */
export const panelSchema = z.object({
  slug: slugSchema,
  title: lineSchema(80),
  about: textSchema(1000),
  unit: z.enum(UNITS),
  /** The ends of the scale, where it has any. */
  range: z.tuple([z.number(), z.number()]).nullable(),
  measures: z.array(z.object({ key: slugSchema, label: lineSchema(80) })).min(1),
  source: sourceSchema.nullable(),
});
export type Panel = z.infer<typeof panelSchema>;

/** What people achieved, with its evidence. */
export const humanResultSchema = z.object({
  slug: slugSchema,
  label: lineSchema(200),
  kind: z.enum(REFERENCE_KINDS).exclude(["reference-solution"]),
  source: sourceSchema,
  /** How many people, or works of theirs. */
  n: z.int().positive().nullable(),
  hours: z.number().positive().nullable(),
  /** What it is a figure of: the board's own score, or a panel's measure. */
  measure: slugSchema,
  score: z.number(),
  spread: figure,
  /** The statistic that it was taken with; null where it stands for any. */
  stat: z.string().nullable(),
  /** The tasks that it covers. Null where they are unknown, or are not this benchmark's. */
  tasks: z.array(z.string()).nullable(),
  /** In words, such as "3 of the 20 papers". */
  scope: lineSchema(200),
  /** What agents scored within the same scope, which is the only fair comparison. */
  beside: z.array(z.object({ label: lineSchema(200), score: z.number() })),
  figures: figuresSchema,
  note: textSchema(1000).nullable(),
});
export type HumanResult = z.infer<typeof humanResultSchema>;

/** What a benchmark's authors have published about it. */
export const aboutSchema = z.object({
  /** How scores are shown. They are stored and sent as fractions either way. */
  unit: z.enum(UNITS),
  sources: z.array(sourceSchema),
  /** What a reader should know before trusting the board, such as where its sources disagree. */
  notes: z.array(textSchema(1000)),
  /** The model, or models, that gave the published scores. Absent where none did. */
  judge: lineSchema(120).optional(),
  humanResults: z.array(humanResultSchema),
  panels: z.array(panelSchema),
});
export type About = z.infer<typeof aboutSchema>;
