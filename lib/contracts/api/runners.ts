import { z } from "zod";
import { idSchema, lineSchema, timeSchema } from "../common";
import { SANDBOXES } from "../protocol";
import type { Endpoint } from "./endpoint";
import { byId, doneSchema, pageOf, pagingSchema } from "./shared";

export const runnerViewSchema = z.object({
  id: idSchema,
  name: z.string(),
  local: z.boolean(),
  online: z.boolean(),
  url: z.string().nullable(),
  slots: z.int(),
  sandbox: z.enum(SANDBOXES).nullable(),
  advice: z.string().nullable(),
  lastSeenAt: timeSchema.nullable(),
});
export type RunnerView = z.infer<typeof runnerViewSchema>;

export const newRunnerSchema = z.object({ name: lineSchema(80) });
export const runnerSecretSchema = z.object({
  id: idSchema,
  name: z.string(),
  /** Shown once. */
  secret: z.string(),
});

export const runnerEndpoints = {
  listRunners: {
    method: "GET",
    path: "/runners",
    summary: "The registered runners",
    access: "maintainer",
    query: pagingSchema,
    response: pageOf(runnerViewSchema),
  },
  registerRunner: {
    method: "POST",
    path: "/runners",
    summary: "Register a runner and get its secret",
    access: "maintainer",
    body: newRunnerSchema,
    status: 201,
    response: runnerSecretSchema,
  },
  rotateRunnerSecret: {
    method: "POST",
    path: "/runners/{id}/secret",
    summary: "Give a runner a new secret. The old one works for another 24 hours",
    access: "maintainer",
    params: byId,
    response: runnerSecretSchema,
  },
  revokeRunner: {
    method: "DELETE",
    path: "/runners/{id}",
    summary: "Stop trusting a runner at once. Its attempts lapse and are tried again",
    access: "maintainer",
    params: byId,
    response: doneSchema,
  },
} as const satisfies Record<string, Endpoint>;
