import { z } from "zod";
import { idSchema, lineSchema, timeSchema } from "../common";
import { gpuSchema } from "../gpus";
import { SANDBOXES } from "../protocol";
import { schedulerSchema } from "../scheduler";
import type { Endpoint } from "./endpoint";
import { queueEndpoints, runBriefSchema } from "./queue";
import { byId, doneSchema, pageSchemaOf, pagingSchema } from "./shared";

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
  /** It fetches its messages by long polling. */
  polls: z.boolean(),
  protocol: z.int(),
  version: z.string().nullable(),
  gpus: z.array(gpuSchema),
  scheduler: schedulerSchema.nullable(),
  providers: z.array(z.string()),
  freeDiskMb: z.int().nullable(),
  /** By a maintainer's wish. */
  drained: z.boolean(),
  /** By its own, as when it is about to stop. */
  draining: z.boolean(),
  holds: z.array(z.object({ run: runBriefSchema, since: timeSchema, gpus: z.array(z.string()) })),
  /** Its attempts that were lost, or ended by a fault of ours, in the last 7 days. */
  faultCount: z.int(),
  /** The newest five of them. */
  faults: z.array(z.object({ run: idSchema, at: timeSchema, detail: z.string().nullable() })),
});
export type RunnerView = z.infer<typeof runnerViewSchema>;

const newRunnerSchema = z.object({ name: lineSchema(80) });
const runnerSecretSchema = z.object({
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
    response: pageSchemaOf(runnerViewSchema),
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
  drainRunner: {
    method: "PATCH",
    path: "/runners/{id}",
    summary: "Stop offering a runner work, or start again. It finishes what it holds",
    access: "maintainer",
    params: byId,
    body: z.object({ drained: z.boolean() }),
    response: doneSchema,
  },
  revokeRunner: {
    method: "DELETE",
    path: "/runners/{id}",
    summary: "Stop trusting a runner at once. Its attempts lapse and are tried again",
    access: "maintainer",
    params: byId,
    response: doneSchema,
  },
  ...queueEndpoints,
} as const satisfies Record<string, Endpoint>;
