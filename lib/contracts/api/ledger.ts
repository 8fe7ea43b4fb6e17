import { z } from "zod";
import { idSchema, lineSchema, timeSchema } from "../common";
import { cutoffSchema, tallySchema, withdrawalSchema } from "../ledger";
import { zonedTimeSchema } from "../zoned-time";
import type { Endpoint } from "./endpoint";
import { byId, doneSchema } from "./shared";

export const ledgerSchema = tallySchema.extend({
  /** What became of the registered runs. These add up to them. */
  runs: z.object({
    graded: z.int(),
    /** Those cancelled after they began are among them. */
    failed: z.int(),
    disqualified: z.int(),
    /** Not ended, or waiting for the rest of their submission. */
    underWay: z.int(),
    /** Left out after the portal's own faults. */
    held: z.int(),
    /** Cancelled before they began, or by a maintainer. */
    cancelled: z.int(),
    /** On a task, or a version of one, that the board no longer has. */
    superseded: z.int(),
  }),
  /** Made again by a correction, with the same seeds. Each takes its original's place above. */
  reruns: z.int(),
  smokeRuns: z.int(),
  /** The first 100 runs that were tried again. */
  retried: z.array(z.object({ run: idSchema, task: z.string(), retries: z.int() })),
  /** Oldest first. */
  withdrawals: z.array(withdrawalSchema),
});
export type Ledger = z.infer<typeof ledgerSchema>;

const reviewLinkSchema = z.object({
  id: idSchema,
  label: z.string(),
  anonymous: z.boolean(),
  createdAt: timeSchema,
});
export type ReviewLink = z.infer<typeof reviewLinkSchema>;

const onEntry = { access: "signed-in", params: byId, response: doneSchema } as const;

export const ledgerEndpoints = {
  withdrawEntry: {
    ...onEntry,
    method: "POST",
    path: "/entries/{id}/withdraw",
    summary: "Take an entry off the board. Its runs are kept, and a marker stays",
    body: z.strictObject({ reason: lineSchema(300).optional() }),
  },
  restoreEntry: {
    ...onEntry,
    method: "POST",
    path: "/entries/{id}/restore",
    summary: "Bring a withdrawn entry back, with all its runs. The marker stays",
  },
  setEmbargo: {
    ...onEntry,
    method: "PUT",
    path: "/entries/{id}/embargo",
    summary: "Set or move the time at which a private entry becomes public. With null, it stays private",
    body: z.strictObject({ until: zonedTimeSchema.nullable() }),
  },
  setTrainingCutoff: {
    ...onEntry,
    method: "PUT",
    path: "/entries/{id}/training-cutoff",
    summary: "Declare the training cut-off of an entry's model. Only a maintainer can move it earlier",
    body: z.strictObject({ cutoff: cutoffSchema }),
  },
  listReviewLinks: {
    ...onEntry,
    method: "GET",
    path: "/entries/{id}/review-links",
    summary: "An entry's links for reviewers, without their secrets",
    response: z.object({ items: z.array(reviewLinkSchema) }),
  },
  createReviewLink: {
    ...onEntry,
    method: "POST",
    path: "/entries/{id}/review-links",
    summary: "Make a link that lets reviewers read a private entry. It is shown only once",
    body: z.strictObject({ label: lineSchema(80), anonymous: z.boolean().default(false) }),
    status: 201,
    response: reviewLinkSchema.extend({ link: z.string() }),
  },
  revokeReviewLink: {
    ...onEntry,
    method: "DELETE",
    path: "/entries/{id}/review-links/{link}",
    summary: "End a reviewers' link, also for those who have opened it",
    params: byId.extend({ link: idSchema }),
  },
} as const satisfies Record<string, Endpoint>;
