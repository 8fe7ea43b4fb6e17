import { z } from "zod";
import { idSchema, namedSchema, slugSchema, timeSchema } from "../common";
import { RUN_STATUSES } from "../status";
import type { Endpoint } from "./endpoint";
import { byId, bySlug, doneSchema, pageSchemaOf, pagingSchema } from "./shared";
import { newSubmissionSchema } from "./submissions";

export const QUOTA_DAYS = 30;

export const runBriefSchema = z.object({
  id: idSchema,
  status: z.enum(RUN_STATUSES),
  task: z.string(),
  number: z.int(),
  submission: idSchema,
  agent: z.string(),
  lab: namedSchema,
  benchmark: z.string(),
  track: z.string(),
});
export type RunBrief = z.infer<typeof runBriefSchema>;

const queuedRunSchema = runBriefSchema.extend({
  /** From 1, among the runs that compete with it for a runner. */
  position: z.int(),
  /** Why no runner can serve it. */
  waiting: z.string().nullable(),
});
export type QueuedRun = z.infer<typeof queuedRunSchema>;

const queueSchema = pageSchemaOf(queuedRunSchema).extend({
  total: z.int(),
  unserved: z.int(),
  /** The newest 200 runs that are paused or held. */
  stalled: z.array(runBriefSchema),
});

const quotaSchema = z.object({
  lab: namedSchema,
  /** In any 30 days, with each run counted at its time limit. Null for the portal's own labs. */
  hours: z.int().nullable(),
  isDefault: z.boolean(),
  usedHours: z.number(),
});
export type Quota = z.infer<typeof quotaSchema>;

const hours = z.int("must be a whole number").min(0).max(10_000_000);
const defaultQuotaSchema = z.object({ hours });
const noticeSettingsSchema = z.object({ enabled: z.boolean() });

const messageViewSchema = z.object({
  id: z.string(),
  type: z.enum(["run.requested", "run.cancelled"]),
  runner: z.object({ id: idSchema, name: z.string() }),
  run: idSchema,
  attempt: idSchema,
  /** One that is `dropped` was never delivered, and no longer needs to be. */
  state: z.enum(["delivered", "waiting", "dropped"]),
  canRedeliver: z.boolean(),
  createdAt: timeSchema,
  tryCount: z.int(),
  /** The last 20, oldest first. */
  tries: z.array(z.object({ at: timeSchema, status: z.int().nullable(), error: z.string().nullable() })),
});
export type MessageView = z.infer<typeof messageViewSchema>;

export const messagesQuerySchema = pagingSchema.extend({
  runner: idSchema.optional(),
  /** Only those with a failed try, or not delivered. */
  trouble: z.stringbool({ error: "must be true or false" }).optional(),
});

export const queueEndpoints = {
  extendSubmission: {
    method: "POST",
    path: "/submissions/{id}/extend",
    summary: "Give every finished run of its entry more time and money, on a track that extends its own",
    access: "signed-in",
    params: byId,
    /** The track is needed only where several extend the submission's. */
    query: z.strictObject({ track: slugSchema.optional() }),
    status: 201,
    response: newSubmissionSchema,
  },
  listQueue: {
    method: "GET",
    path: "/queue",
    summary: "The runs that wait for a runner, in order, and those that are paused or held",
    access: "maintainer",
    query: pagingSchema,
    response: queueSchema,
  },
  listQuotas: {
    method: "GET",
    path: "/quotas",
    summary: "Each lab's quota and its use",
    access: "maintainer",
    query: pagingSchema,
    response: pageSchemaOf(quotaSchema).extend({ defaultHours: z.int() }),
  },
  setDefaultQuota: {
    method: "PUT",
    path: "/quotas/default",
    summary: "Set the quota of the labs that have none of their own",
    access: "maintainer",
    body: defaultQuotaSchema,
    response: defaultQuotaSchema,
  },
  getQuota: {
    method: "GET",
    path: "/labs/{slug}/quota",
    summary: "A lab's quota and its use",
    access: "signed-in",
    params: bySlug,
    response: quotaSchema,
  },
  setQuota: {
    method: "PUT",
    path: "/labs/{slug}/quota",
    summary: "Set a lab's quota. Null puts it back on the default",
    access: "maintainer",
    params: bySlug,
    body: z.object({ hours: hours.nullable() }),
    response: quotaSchema,
  },
  listMessages: {
    method: "GET",
    path: "/messages",
    summary: "The messages to runners, newest first, with each try at delivering them",
    access: "maintainer",
    query: messagesQuerySchema,
    response: pageSchemaOf(messageViewSchema),
  },
  redeliverMessage: {
    method: "POST",
    path: "/messages/{id}/redeliver",
    summary: "Deliver a message again, under the same id. A runner that has seen it changes nothing",
    access: "maintainer",
    params: z.object({ id: z.string().regex(/^msg_[0-9a-f]{32}$/) }),
    response: doneSchema,
  },
  getNoticeSettings: {
    method: "GET",
    path: "/me/notices",
    summary: "Whether the caller gets e-mail about runs",
    access: "signed-in",
    response: noticeSettingsSchema,
  },
  setNoticeSettings: {
    method: "PUT",
    path: "/me/notices",
    summary: "Turn e-mail about runs on or off",
    access: "signed-in",
    body: noticeSettingsSchema,
    response: noticeSettingsSchema,
  },
} as const satisfies Record<string, Endpoint>;
