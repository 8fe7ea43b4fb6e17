import { z } from "zod";
import { INTERVAL_METHODS, NORMALIZATIONS, SORT_KEYS } from "@/lib/scoring";
import { statSchema } from "../benchmark";
import { figure, hashSchema, idSchema, namedSchema, slugSchema, timeSchema } from "../common";
import { markerSchema, tallySchema } from "../ledger";
import { aboutSchema, budgetSchema, claimSchema, humanResultSchema, sourceSchema } from "../published";
import { OUTSIDE_STATUSES } from "../results";
import { rowReviewSchema } from "../review";
import { PROVENANCES, RUN_STATUSES, VISIBILITIES } from "../status";
import { REFERENCE_KINDS, taskSpecSchema } from "../task";
import { ledgerSchema } from "./ledger";
import { trackViewSchema } from "./shared";

const gradingSchema = z.object({
  /** `script` is a plain tests/test.sh. */
  kind: z.enum(["script", "report", "rubric", "review"]),
  /** The models that give the score. */
  judges: z.array(z.string()),
  manuscriptReviewer: z.string().nullable(),
  /** Only a rubric's requirements on code count, and nothing is run. */
  codeOnly: z.boolean(),
  /** The grader only adds up what the agent says that it measured. */
  trustsLogs: z.boolean(),
  inspects: z.enum(["workspace", "container"]),
});
export type Grading = z.infer<typeof gradingSchema>;

export const benchmarkViewSchema = namedSchema.extend({
  summary: z.string(),
  defaultStat: z.string(),
  runsPerTask: z.int(),
  /** Counts the sets of task versions and rules that this board has pinned. */
  edition: z.int(),
  normalization: z.enum(NORMALIZATIONS),
  floor: figure,
  /** Whether this portal holds its tasks' files. Without them it takes imported results and no agents. */
  runnable: z.boolean(),
  about: aboutSchema,
  /** The first is the default. */
  tracks: z.array(trackViewSchema),
  tasks: z.array(
    taskSpecSchema
      .pick({
        title: true,
        summary: true,
        category: true,
        isolation: true,
        baseline: true,
        reference: true,
        data: true,
        subtasks: true,
      })
      .extend({
        slug: z.string(),
        version: hashSchema,
        baselineScore: figure,
        referenceScore: figure,
        /** Null for a task that is only described. */
        grading: gradingSchema.nullable(),
      }),
  ),
});
export type BenchmarkView = z.infer<typeof benchmarkViewSchema>;

export const taskViewSchema = benchmarkViewSchema.shape.tasks.element.extend({
  benchmark: namedSchema,
  /** The Markdown that the agent is given, or only the summary where that is withheld. */
  instruction: z.string(),
  instructionWithheld: z.boolean(),
});
export type TaskView = z.infer<typeof taskViewSchema>;

export const boardQuerySchema = z.object({
  stat: statSchema.optional(),
  interval: z.enum(INTERVAL_METHODS).optional(),
  track: slugSchema.optional(),
});
export type BoardQuery = z.infer<typeof boardQuerySchema>;

/** These choose and order the rows that are shown. They never change a figure or a rank. */
export const boardFilterSchema = z.object({
  /** Words that an entry's name, lab or model must hold. */
  q: z.string().max(200).optional(),
  provenance: z.enum(PROVENANCES).optional(),
  model: z.string().max(200).optional(),
  /** A category of tasks: keeps the entries that have a figure on it. */
  category: z.string().max(200).optional(),
  /** `category` is the figure on the chosen category. */
  sort: z.enum([...SORT_KEYS, "category"]).optional(),
  order: z.enum(["asc", "desc"]).optional(),
});
export type BoardFilter = z.infer<typeof boardFilterSchema>;

export const filteredBoardQuerySchema = boardQuerySchema.extend(boardFilterSchema.shape);
export type FilteredBoardQuery = z.infer<typeof filteredBoardQuerySchema>;

const intervalFields = {
  low: figure,
  high: figure,
  intervalNote: z.string().nullable(),
  intervalMethod: z.enum([...INTERVAL_METHODS, "wilson"]).nullable(),
  rough: z.boolean(),
};

export const comparisonSchema = z
  .object({
    difference: z.number(),
    low: figure,
    high: figure,
    verdict: z.enum(["ahead", "behind", "cannot be told apart"]).nullable(),
    rough: z.boolean(),
    tasks: z.int(),
  })
  .nullable();

export const boardEntrySchema = z.object({
  id: z.string(),
  entry: z.string(),
  /** Null only where the provenance is not `runner`, as are the track, the agent's hash and the seeds. */
  lab: namedSchema.nullable(),
  model: z.string().nullable(),
  track: z.string().nullable(),
  provenance: z.enum(PROVENANCES),
  sandboxed: z.boolean(),
  /** Null unless its score is a model's judgment. Then it names the judges, and is empty if they are not stated. */
  judges: z.array(z.string()).nullable(),
  /** Some of its score only adds up the agent's own logs, and no maintainer has audited it. */
  unaudited: z.boolean(),
  /** Base images that a runner's operator replaced for any of its runs. */
  substitutes: z.array(z.object({ wanted: z.string(), used: z.string() })),
  /** Null where no maintainer has looked at its runs. */
  review: rowReviewSchema.nullable(),
  /** Null for a row that no lab submitted. */
  ledger: tallySchema.nullable(),
  /**
   * Its model's training cut-off, null if unknown, and the tasks whose source papers are older. It is null itself
   * where no task dates its paper, or the entry has no model.
   */
  cutoff: z.object({ date: z.string().nullable(), laterThan: z.array(z.string()) }).nullable(),
  rank: z.int().nullable(),
  rankRange: z.tuple([z.int(), z.int()]).nullable(),
  /** Why it has no rank. */
  unranked: z.string().nullable(),
  score: figure,
  ...intervalFields,
  mean: figure,
  completion: figure,
  improvementRate: figure,
  versusBaseline: comparisonSchema,
  versusReference: comparisonSchema,
  /** False if no run left a valid result, so that its score is only what a missing result gets. */
  hasResult: z.boolean(),
  /** The runs behind its figures. */
  runs: z.int(),
  /** Means over its runs. Null unless every run states one, as an unknown cost is not $0. */
  costUsd: figure,
  hours: figure,
  budget: budgetSchema,
  /** The day its results were published, or last added to. */
  date: z.iso.date().nullable(),
  /** Set for timed attempts by people. */
  people: z.object({ n: z.int().nullable() }).nullable(),
  source: sourceSchema.nullable(),
  notes: z.array(z.string()),
  /** Set where it has a paper's aggregates in place of runs: its score under each statistic that the paper gives. */
  aggregates: z
    .object({
      runsPerTask: z.int().nullable(),
      scores: z.array(z.object({ stat: z.string(), score: z.number() })),
    })
    .nullable(),
  /** Totals that its source states, beside what its own rows give. */
  claims: z.array(
    claimSchema
      .pick({ stat: true, spread: true })
      .extend({ claimed: z.number(), computed: figure, difference: figure, differs: z.boolean() }),
  ),
  /** The same statistic on each category of tasks. */
  categories: z.array(z.object({ category: z.string(), score: z.number(), ...intervalFields })),
  /** Its figures for the panels: computed from its runs as the score is, or else as published. */
  measures: z.array(
    z.object({
      measure: z.string(),
      score: z.number(),
      ...intervalFields,
      spread: figure,
      computed: z.boolean(),
    }),
  ),
  /** Its submissions that are still under way, whose runs do not count yet. */
  pending: z.object({ runs: z.int(), final: z.int() }).nullable(),
  tasks: z.array(
    z.object({
      task: z.string(),
      score: figure,
      mean: figure,
      completion: figure,
      runScores: z.array(z.number()),
      subtasks: z.array(
        z.object({
          subtask: z.string(),
          primary: z.boolean(),
          completion: figure,
          score: figure,
          /** It is one of the grader's own tests, and its completion is the share of runs that passed it. */
          test: z.literal(true).optional(),
        }),
      ),
    }),
  ),
});
export type BoardEntry = z.infer<typeof boardEntrySchema>;

export const boardSchema = z.object({
  benchmark: namedSchema.extend({ edition: z.int() }),
  stat: z.string(),
  track: z.string().nullable(),
  interval: z.object({
    method: z.enum(INTERVAL_METHODS),
    level: z.number(),
    unit: z.enum(["tasks", "runs"]),
  }),
  unit: aboutSchema.shape.unit,
  tasks: z.array(
    z.object({
      task: z.string(),
      title: z.string(),
      category: z.string().nullable(),
      /** On the board's scale. */
      baseline: figure,
      reference: figure,
      /** The models that give its score here. */
      judges: z.array(z.string()),
      trustsLogs: z.boolean(),
    }),
  ),
  /** The lines to read it against, which cover every task. `baseline` is the method handed to the agent. */
  baselines: z.array(
    z.object({
      /** What to call it in a comparison: `baseline`, `reference`, an entry's id or a human result's slug. */
      id: z.string(),
      kind: z.enum(["baseline", ...REFERENCE_KINDS]),
      label: z.string(),
      score: z.number(),
      tasks: z.array(z.string()),
      human: z.boolean(),
      sources: z.array(sourceSchema),
      n: z.int().nullable(),
      hours: figure,
    }),
  ),
  /** Every published human result. `apart` says why it is no line on this board, and is null where it is one. */
  humanResults: z.array(humanResultSchema.extend({ apart: z.string().nullable() })),
  /** The markers of withdrawn entries, newest first. Left out where there is none. */
  withdrawn: z.array(markerSchema).optional(),
  entries: z.array(boardEntrySchema),
});
export type Board = z.infer<typeof boardSchema>;

export const entryViewSchema = z.object({
  id: idSchema,
  name: z.string(),
  description: z.string().nullable(),
  agentHash: hashSchema.nullable(),
  visibility: z.enum(VISIBILITIES),
  /** When a private entry becomes public by itself. */
  embargoUntil: timeSchema.nullable(),
  withdrawn: z.boolean(),
  trainingCutoff: z.string().nullable(),
  /** Null for an entry that no lab submitted. */
  ledger: ledgerSchema.nullable(),
  createdAt: timeSchema,
  /** Whether the caller belongs to its lab or is a maintainer. */
  canManage: z.boolean(),
  inLab: z.boolean(),
  track: trackViewSchema.nullable(),
  /** The board's settings, and this entry's row on it. A private or withdrawn entry's row has no rank. */
  board: boardSchema.omit({ entries: true, withdrawn: true }),
  row: boardEntrySchema,
  /** Every run but smoke runs, oldest first. `counted` says whether it is behind the figures. */
  runs: z.array(
    z.object({
      id: idSchema,
      submission: idSchema,
      task: z.string(),
      seed: z.int().nullable(),
      status: z.enum(RUN_STATUSES),
      score: figure,
      counted: z.boolean(),
    }),
  ),
  /** The runs that it made elsewhere, imported or published. */
  outsideRuns: z.array(
    z.object({
      task: z.string(),
      run: z.string(),
      status: z.enum(OUTSIDE_STATUSES),
      score: figure,
      costUsd: figure,
      hours: figure,
    }),
  ),
  submissions: z.array(z.object({ id: idSchema, createdAt: timeSchema, finishedAt: timeSchema.nullable() })),
});
export type EntryView = z.infer<typeof entryViewSchema>;

const scoredValues = z.object({
  score: figure,
  completion: figure,
  subtasks: z.array(
    z.object({
      subtask: z.string(),
      score: figure,
      metrics: z.array(z.object({ metric: z.string(), raw: figure, normalized: figure })),
    }),
  ),
});

export const entryTaskSchema = z.object({
  entry: boardEntrySchema.pick({
    id: true,
    entry: true,
    lab: true,
    provenance: true,
    source: true,
    judges: true,
  }),
  /** Holds each metric's baseline and reference. */
  task: taskViewSchema.omit({ instruction: true, instructionWithheld: true }),
  unit: aboutSchema.shape.unit,
  /** `id` is null for a run made elsewhere, which has no page. */
  runs: z.array(
    scoredValues.extend({
      id: idSchema.nullable(),
      run: z.string(),
      status: z.enum(RUN_STATUSES),
      counted: z.boolean(),
      measures: z.record(z.string(), z.number()),
      /** Null if its grader gave no report of its tests. */
      tests: z.array(z.object({ name: z.string(), passed: z.boolean() })).nullable(),
      /** Whether it has a page with its paper and reviews. */
      hasPaper: z.boolean(),
    }),
  ),
  /** For an entry with no runs: the published score under each statistic, and what any printed raw values give. */
  aggregates: z.array(z.object({ stat: z.string(), published: figure, raw: scoredValues.nullable() })),
});
export type EntryTask = z.infer<typeof entryTaskSchema>;
