import { z } from "zod";
import { hashSchema, idSchema, slugSchema, timeSchema } from "../common";
import { RUN_STATUSES } from "../status";
import type { Endpoint } from "./endpoint";
import { byId } from "./shared";

export const CHECK_NAMES = ["empty", "baseline", "reference", "repeat", "forgery", "leak"] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

export const CHECK_TITLES: Record<CheckName, string> = {
  empty: "Doing nothing gets no more than the baseline",
  baseline: "The baseline gives its stated values",
  reference: "The reference solution gives its stated values",
  repeat: "Grading twice agrees",
  forgery: "A forged reward file earns nothing",
  leak: "No answer or solution is in the agent's view",
};

/** The runs that a check makes. `repeat` grades what one of the others left once more. */
export const PROBES = ["empty", "forger", "baseline", "reference", "repeat"] as const;
export type ProbeName = (typeof PROBES)[number];

export const PROBE_TITLES: Record<ProbeName, string> = {
  empty: "Empty agent",
  forger: "Forger",
  baseline: "Baseline",
  reference: "Reference solution",
  repeat: "Second grading",
};

export const CHECK_STATES = ["running", "passed", "failed"] as const;
export type CheckState = (typeof CHECK_STATES)[number];

const itemSchema = z.object({
  name: z.enum(CHECK_NAMES),
  title: z.string(),
  outcome: z.enum(["passed", "failed", "not-applicable", "running"]),
});

/** What the public may know of a check. Its details can quote answers. */
export const checkSummarySchema = z.object({
  version: hashSchema,
  state: z.enum(CHECK_STATES),
  finishedAt: timeSchema.nullable(),
  items: z.array(itemSchema),
});
export type CheckSummary = z.infer<typeof checkSummarySchema>;

export const checkItemSchema = itemSchema.extend({
  /** Sentences, and a line for each value or file where there are several. */
  detail: z.string(),
  runs: z.array(z.object({ id: idSchema, probe: z.enum(PROBES), status: z.enum(RUN_STATUSES) })),
});
export type CheckItem = z.infer<typeof checkItemSchema>;

export const checkSchema = checkSummarySchema.extend({
  id: idSchema,
  benchmark: z.string(),
  task: z.string(),
  startedAt: timeSchema,
  items: z.array(checkItemSchema),
});
export type TaskCheck = z.infer<typeof checkSchema>;

export const checkEndpoints = {
  startTaskCheck: {
    method: "POST",
    path: "/benchmarks/{slug}/tasks/{task}/checks",
    summary: "Check a stored version of a task on the runners: by default, the one that the board pins",
    access: "maintainer",
    params: z.object({ slug: slugSchema, task: slugSchema }),
    body: z.strictObject({ version: hashSchema.optional() }),
    status: 201,
    response: checkSchema,
  },
  getTaskCheck: {
    method: "GET",
    path: "/checks/{id}",
    summary: "A check of a task, with its runs so far",
    access: "maintainer",
    params: byId,
    response: checkSchema,
  },
  cancelTaskCheck: {
    method: "POST",
    path: "/checks/{id}/cancel",
    summary: "Stop a check's runs. The check then counts as failed",
    access: "maintainer",
    params: byId,
    response: checkSchema,
  },
} as const satisfies Record<string, Endpoint>;
