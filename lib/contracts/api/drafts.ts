import { z } from "zod";
import { TASK_LIMITS } from "../bundle-limits";
import { hashSchema, idSchema, namedSchema, slugSchema, textSchema, timeSchema } from "../common";
import { MAX_EDITED_BYTES, MAX_EDITED_FILES } from "../draft-limits";
import { taskSpecSchema } from "../task";
import { taskDetailsSchema } from "../task-details";
import type { Endpoint } from "./endpoint";
import { byId, bySlug, doneSchema, pageSchemaOf, pagingSchema } from "./shared";

/**
 * A lab's proposal is `proposed` until it is `declined`, or accepted as a `draft`. A draft is `checked` while the newest
 * check of its very files has passed, and `published` once its correction is applied.
 */
export const DRAFT_STATES = ["proposed", "declined", "draft", "checked", "published", "retired"] as const;
export type DraftState = (typeof DRAFT_STATES)[number];

const pathSchema = z.string().min(1).max(TASK_LIMITS.maxPathBytes);
const noteSchema = textSchema(2000).trim();

const fileEditSchema = z.union(
  [
    z.strictObject({ path: pathSchema, text: textSchema(MAX_EDITED_BYTES).nullable() }),
    z.strictObject({ path: pathSchema, base64: z.base64() }),
  ],
  {
    error: `must have a path, and either base64 or a text of at most ${MAX_EDITED_BYTES} characters (null removes the file)`,
  },
);
export type FileEdit = z.infer<typeof fileEditSchema>;

/** Files are written first, and then the details. All of it is saved, or none. */
const edits = {
  files: z.array(fileEditSchema).max(MAX_EDITED_FILES).default([]),
  details: taskDetailsSchema.default({}),
};

const target = { benchmark: slugSchema, task: slugSchema };
const proposer = { lab: slugSchema.optional(), note: noteSchema.optional() };

/** The version that the caller last saw. If the draft has another by now, the request is refused. */
const seen = { hash: hashSchema };

const newDraftSchema = z.strictObject({
  ...target,
  /** A small task that works as it is, or the version that the benchmark pins (the last, for a retired task). */
  from: z.enum(["template", "published"]).default("template"),
  ...edits,
});
export type NewDraft = z.infer<typeof newDraftSchema>;

const newProposalSchema = z.strictObject({ ...target, ...proposer, ...edits });
export type NewProposal = z.infer<typeof newProposalSchema>;

const draftEditSchema = z.strictObject({ ...seen, ...edits });
export type DraftEdit = z.infer<typeof draftEditSchema>;

const proposalSchema = z.object({
  lab: namedSchema,
  note: z.string().nullable(),
  /** Why it was declined. */
  reason: z.string().nullable(),
});

export const draftViewSchema = z.object({
  id: idSchema,
  benchmark: namedSchema,
  task: z.string(),
  state: z.enum(DRAFT_STATES),
  hash: hashSchema,
  spec: taskSpecSchema,
  /** The shallowest 1,000, by path. */
  files: z.array(z.object({ path: z.string(), bytes: z.int() })),
  fileCount: z.int(),
  /** Whether the caller may change it now. */
  editable: z.boolean(),
  /** What stops it from being published, its check aside. Each names the field. */
  problems: z.array(z.string()),
  /** The state of the newest check of this hash. */
  check: z.enum(["running", "passed", "failed"]).nullable(),
  /** The version that the benchmark pins under this slug now. */
  published: hashSchema.nullable(),
  /** That version is not the one that the draft began from, so publishing would undo someone's change. */
  outdated: z.boolean(),
  /** The correction that publishes it. Until that is applied or discarded, the draft cannot change. */
  correctionId: idSchema.nullable(),
  proposal: proposalSchema.nullable(),
  createdAt: timeSchema,
  updatedAt: timeSchema,
});
export type DraftView = z.infer<typeof draftViewSchema>;

const savedSchema = draftViewSchema.extend({ notices: z.array(z.string()) });
export type SavedDraft = z.infer<typeof savedSchema>;

/** A draft or a proposal, or else a task that a benchmark pins or once pinned. */
const taskRowSchema = z.object({
  benchmark: namedSchema,
  task: z.string(),
  title: z.string(),
  state: z.enum(DRAFT_STATES),
  hash: hashSchema,
  /** Null for a published or retired task. */
  draftId: idSchema.nullable(),
  /** False for a task that is only described, with no files to edit. */
  runnable: z.boolean(),
  lab: namedSchema.nullable(),
  updatedAt: timeSchema,
});
export type TaskRow = z.infer<typeof taskRowSchema>;

const taskFilterSchema = pagingSchema.extend({
  benchmark: slugSchema.optional(),
  state: z.enum(DRAFT_STATES).optional(),
});
export type TaskFilter = z.infer<typeof taskFilterSchema>;

const taskListSchema = pageSchemaOf(taskRowSchema).extend({
  counts: z.record(z.enum(DRAFT_STATES), z.int()),
});
export type TaskList = z.infer<typeof taskListSchema>;

const proposalRowSchema = proposalSchema.extend({
  id: idSchema,
  benchmark: namedSchema,
  task: z.string(),
  /** Once it is accepted, its files are the maintainers', and the lab can no longer open it. */
  state: z.enum(["proposed", "declined", "accepted", "published", "discarded"]),
  createdAt: timeSchema,
});
export type ProposalRow = z.infer<typeof proposalRowSchema>;

const draftFileSchema = z.object({
  path: z.string(),
  bytes: z.int(),
  /** Null for a link, and for a file that is binary, not UTF-8, or too large to edit here. */
  text: z.string().nullable(),
  /** Why there is no text. */
  notice: z.string().nullable(),
  /** Of the draft, as it was read. */
  hash: hashSchema,
});
export type DraftFile = z.infer<typeof draftFileSchema>;

const proposedSchema = z.object({ correctionId: idSchema });

const editing = { maxBodyBytes: 8 * MAX_EDITED_BYTES } as const;
const creating = { method: "POST", status: 201, response: savedSchema } as const;
const own = { access: "signed-in", params: byId } as const;
const deciding = { method: "POST", access: "maintainer", params: byId } as const;

export const draftEndpoints = {
  listCuratedTasks: {
    method: "GET",
    path: "/tasks",
    summary: "Proposals, drafts, and published and retired tasks",
    access: "maintainer",
    query: taskFilterSchema,
    response: taskListSchema,
  },
  createDraft: {
    ...{ ...creating, ...editing },
    path: "/task-drafts",
    summary: "Start a draft from a small working task, or from a published one",
    access: "maintainer",
    body: newDraftSchema,
  },
  uploadDraft: {
    ...creating,
    path: "/task-drafts/upload",
    summary: "Start a draft from a task's folder",
    access: "maintainer",
    query: z.strictObject(target),
    archive: true,
  },
  getDraft: {
    ...own,
    method: "GET",
    path: "/task-drafts/{id}",
    summary: "A draft, or a proposal of the caller's lab",
    response: draftViewSchema,
  },
  editDraft: {
    ...{ ...own, ...editing },
    method: "PATCH",
    path: "/task-drafts/{id}",
    summary: "Write or remove files, and change details. A declined proposal is proposed again",
    body: draftEditSchema,
    response: savedSchema,
  },
  discardDraft: {
    ...own,
    method: "DELETE",
    path: "/task-drafts/{id}",
    summary: "Discard a draft, or withdraw a proposal",
    response: doneSchema,
  },
  readDraftFile: {
    ...own,
    method: "GET",
    path: "/task-drafts/{id}/file",
    summary: "One file of a draft, as text",
    query: z.object({ path: pathSchema }),
    response: draftFileSchema,
  },
  downloadDraft: {
    ...own,
    method: "GET",
    path: "/task-drafts/{id}/archive",
    summary: "A draft's folder, as tar.gz",
  },
  replaceDraft: {
    ...own,
    method: "PUT",
    path: "/task-drafts/{id}/archive",
    summary: "Replace all of a draft's files with a task's folder",
    query: z.strictObject(seen),
    archive: true,
    response: savedSchema,
  },
  checkDraft: {
    ...deciding,
    path: "/task-drafts/{id}/check",
    summary: "Start the check of a draft on a runner",
    body: z.strictObject(seen),
    response: draftViewSchema,
  },
  publishDraft: {
    ...deciding,
    path: "/task-drafts/{id}/publish",
    summary: "Propose the correction that pins a checked draft. No board changes until that is applied",
    body: z.strictObject({
      ...seen,
      /** For an outdated draft: the published version that it is to replace all the same. */
      replaces: hashSchema.optional(),
    }),
    status: 201,
    response: proposedSchema,
  },
  retireTask: {
    method: "POST",
    path: "/benchmarks/{slug}/tasks/{task}/retire",
    summary: "Propose the correction that takes a task off its board",
    access: "maintainer",
    params: bySlug.extend({ task: slugSchema }),
    status: 201,
    response: proposedSchema,
  },
  listProposals: {
    method: "GET",
    path: "/labs/{slug}/task-proposals",
    summary: "The tasks that a lab has proposed, and what became of them",
    access: "signed-in",
    params: bySlug,
    query: pagingSchema,
    response: pageSchemaOf(proposalRowSchema),
  },
  createProposal: {
    ...{ ...creating, ...editing },
    path: "/task-proposals",
    summary: "Propose a task for review, starting from a small working one",
    access: "signed-in",
    body: newProposalSchema,
  },
  uploadProposal: {
    ...creating,
    path: "/task-proposals/upload",
    summary: "Propose a task's folder for review",
    access: "signed-in",
    query: z.strictObject({ ...target, ...proposer }),
    archive: true,
  },
  acceptProposal: {
    ...deciding,
    path: "/task-proposals/{id}/accept",
    summary: "Make a draft of a proposal, under another slug if one is given",
    body: z.strictObject({ ...seen, task: slugSchema.optional() }),
    response: draftViewSchema,
  },
  declineProposal: {
    ...deciding,
    path: "/task-proposals/{id}/decline",
    summary: "Decline a proposal, with a reason that its lab can read",
    body: z.strictObject({ ...seen, reason: noteSchema.min(1, "must not be empty") }),
    response: draftViewSchema,
  },
} as const satisfies Record<string, Endpoint>;
