import { z } from "zod";
import { idSchema, lineSchema, namedSchema, slugSchema, timeSchema } from "../common";
import { editionSummarySchema } from "./corrections";
import type { Endpoint } from "./endpoint";
import { bySlug, pageSchemaOf, pagingSchema } from "./shared";

const told = {
  at: timeSchema,
  /** Such as `run.disqualified`. */
  action: z.string(),
  /** Who did what. */
  sentence: z.string(),
  /** The reason or note that they gave. */
  note: z.string().nullable(),
  /** The portal's page of what it was done to. */
  path: z.string().nullable(),
};

const actSchema = z.object({
  id: z.int(),
  ...told,
  /** Null for what the portal did itself. */
  by: z.object({ id: idSchema, name: z.string(), maintainer: z.boolean() }).nullable(),
  benchmark: namedSchema.nullable(),
  /** Whether its benchmark's public history shows it now. */
  public: z.boolean(),
  subject: z.string(),
  detail: z.record(z.string(), z.unknown()),
});
export type Act = z.infer<typeof actSchema>;

const day = z.iso
  .date("must be a day such as 2026-10-02")
  .refine((day) => day >= "1970" && day < "9999", "must be in the years 1970 to 9998");

export const auditQuerySchema = pagingSchema.extend({
  /** `labs` are people without a maintainer's powers. */
  by: z.enum(["maintainers", "labs", "portal", "anyone"]).default("maintainers"),
  person: idSchema.optional(),
  benchmark: slugSchema.optional(),
  /** An action, or its part before the dot. */
  action: z
    .string()
    .regex(
      /^[a-z-]{1,40}(\.[a-z-]{1,40})?$/,
      "must be an action such as run.disqualified, or its kind, such as run",
    )
    .optional(),
  /** An id. An entry's also finds what was done to its submissions and runs. */
  subject: lineSchema(200).optional(),
  /** Days in UTC, both included. */
  from: day.optional(),
  to: day.optional(),
});
export type AuditQuery = z.infer<typeof auditQuerySchema>;

export const CHANGE_TOPICS = ["editions", "rules", "entries"] as const;
export type ChangeTopic = (typeof CHANGE_TOPICS)[number];

const boardChangeSchema = z.object({
  ...told,
  topic: z.enum(CHANGE_TOPICS),
  /** The edition that it pinned. */
  edition: editionSummarySchema.nullable(),
});
export type BoardChange = z.infer<typeof boardChangeSchema>;

export const changesQuerySchema = pagingSchema.extend({ topic: z.enum(CHANGE_TOPICS).optional() });
export type ChangesQuery = z.infer<typeof changesQuerySchema>;

export const auditEndpoints = {
  listActs: {
    method: "GET",
    path: "/audit",
    summary: "The audit log, the newest first. By default, the maintainers' acts",
    access: "maintainer",
    query: auditQuerySchema,
    response: pageSchemaOf(actSchema),
  },
  listBoardChanges: {
    method: "GET",
    path: "/benchmarks/{slug}/changes",
    summary: "The acts that changed a board, the newest first, with their public notes",
    access: "public",
    params: bySlug,
    query: changesQuerySchema,
    response: pageSchemaOf(boardChangeSchema),
  },
} as const satisfies Record<string, Endpoint>;
