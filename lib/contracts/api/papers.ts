import { z } from "zod";
import { idSchema, lineSchema, namedSchema, slugSchema, textSchema, timeSchema } from "../common";
import { MAX_NAME_CHARS } from "../constants";
import { NO_ANSWER } from "../graders/judges";
import { numbersFindingSchema, referencesFindingSchema } from "../graders/review";
import { AUDIT_FLAGS, importedPaperSchema, importedReviewSchema, MAX_AUDIT_NOTE_CHARS } from "../papers";
import type { Endpoint } from "./endpoint";
import { byId } from "./shared";

/** A model's judgment. */
const reviewViewSchema = importedReviewSchema.extend({
  /** Both are null in an imported review, which does not record them. `prompt` is a digest. */
  model: z.string().nullable(),
  prompt: z.string().nullable(),
  /** Why `overall` is null. `absent` is for one that has not been given. */
  problem: z.enum([...NO_ANSWER, "absent"]).nullable(),
  /** The model was shown only the paper's beginning, as all of it did not fit. */
  partial: z.boolean(),
  /** The workspace's files that it read. Null outside the lab, and in an imported review. */
  files: z.array(z.string()).nullable(),
});
export type ReviewView = z.infer<typeof reviewViewSchema>;

const numberViewSchema = numbersFindingSchema.shape.numbers.element.extend({
  /** Outside the lab, `found` is null even where this is true. */
  traced: z.boolean(),
});

const auditRequestSchema = z
  .strictObject({
    /** Empty if the audit found no fault. */
    flags: z.array(z.enum(AUDIT_FLAGS)).max(AUDIT_FLAGS.length),
    note: textSchema(MAX_AUDIT_NOTE_CHARS).trim().default(""),
  })
  .refine(({ flags, note }) => flags.length === 0 || note !== "", {
    path: ["note"],
    error: "must say what was found, since a flag is raised",
  });
export type AuditRequest = z.infer<typeof auditRequestSchema>;

/** A person's finding. */
const auditViewSchema = z.object({
  id: z.int(),
  flags: z.array(z.enum(AUDIT_FLAGS)),
  note: z.string(),
  /** The maintainer's name. Null outside the lab, or if they have given none. */
  by: z.string().nullable(),
  createdAt: timeSchema,
});
export type AuditView = z.infer<typeof auditViewSchema>;

const paperViewSchema = z.object({
  benchmark: namedSchema,
  task: z.object({ slug: slugSchema, title: z.string() }),
  entry: z.object({ id: idSchema, name: z.string() }),
  /** A run made here has an id. An imported one has only the name that its source gives it. */
  run: z.object({ id: idSchema.nullable(), name: z.string() }),
  /** Null until grading has found one. */
  paper: importedPaperSchema
    .pick({ title: true, format: true, text: true })
    .extend({
      notices: z.array(z.string()),
      /** A path in the run's workspace, for `/runs/{id}/files/download`. Null outside the lab. */
      pdf: z.string().nullable(),
    })
    .nullable(),
  reviews: z.array(reviewViewSchema),
  /** Their mean. For a run made here, null until every reviewer has answered. */
  score: z.number().nullable(),
  acceptsAt: z.number(),
  accepted: z.boolean().nullable(),
  /** Of the manuscript alone, by this portal's reviewer and by an outside service. Neither is in the score. */
  manuscriptReview: reviewViewSchema.nullable(),
  outsideReview: reviewViewSchema.nullable(),
  numbers: numbersFindingSchema
    .pick({ total: true, traced: true, byChance: true, searched: true })
    .extend({ numbers: z.array(numberViewSchema) })
    .nullable(),
  references: referencesFindingSchema.pick({ total: true, references: true }).nullable(),
  /** Newest first, and the first is the one that counts. */
  audits: z.array(auditViewSchema),
  canAudit: z.boolean(),
});
export type PaperView = z.infer<typeof paperViewSchema>;

const imported = {
  params: byId.extend({ task: slugSchema }),
  query: z.object({ run: lineSchema(MAX_NAME_CHARS) }),
};
const reading = { method: "GET", access: "public", response: paperViewSchema } as const;
const auditing = {
  method: "POST",
  access: "maintainer",
  body: auditRequestSchema,
  status: 201,
  response: auditViewSchema,
} as const;

export const paperEndpoints = {
  getRunPaper: {
    ...reading,
    path: "/runs/{id}/paper",
    summary:
      "A run's paper, with its models' reviews, the checks of its numbers and references, and its audits",
    params: byId,
  },
  auditRunPaper: {
    ...auditing,
    path: "/runs/{id}/paper/audits",
    summary: "Record an audit of a run's paper. Earlier ones stay in its history, and no score changes",
    params: byId,
  },
  getImportedPaper: {
    ...reading,
    ...imported,
    path: "/entries/{id}/tasks/{task}/paper",
    summary: "An imported run's paper, with its models' reviews and its audits",
  },
  auditImportedPaper: {
    ...auditing,
    ...imported,
    path: "/entries/{id}/tasks/{task}/paper/audits",
    summary: "Record an audit of an imported run's paper",
  },
} as const satisfies Record<string, Endpoint>;
