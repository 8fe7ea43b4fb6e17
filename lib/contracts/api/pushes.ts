import { z } from "zod";
import { figure, hashSchema, idSchema, lineSchema, namedSchema, slugSchema, textSchema } from "../common";
import { Refusal } from "../errors";
import { taskSpecSchema } from "../task";
import { noteSchema } from "./corrections";
import type { Endpoint } from "./endpoint";
import { bySlug } from "./shared";

const MAX_PUSHED_TASKS = 2000;
const MAX_FILE_CHARS = 200_000;

const taskSchema = z.strictObject({ slug: slugSchema, hash: hashSchema });
const tasksOf = <Task extends z.ZodType>(task: Task) =>
  z.array(task).min(1).max(MAX_PUSHED_TASKS, `must have at most ${MAX_PUSHED_TASKS} tasks`);

export const pushRequestSchema = z.strictObject({
  /** The text of a benchmark.toml, and of an about.toml. */
  manifest: textSchema(MAX_FILE_CHARS),
  about: textSchema(MAX_FILE_CHARS).optional(),
  tasks: tasksOf(taskSchema),
  /** The benchmark that these tasks are of, where they are pushed under another slug. */
  from: slugSchema.optional(),
  name: lineSchema(80).optional(),
  /** They were chosen from more. */
  partial: z.boolean().default(false),
  /** The maintainer's choice. Without one, instructions are shown only if they are public and were not withheld before. */
  showInstructions: z.boolean().optional(),
  publicInstructions: z.boolean().default(false),
  /** Whose keys pay the judges. */
  lab: slugSchema.optional(),
  /** Go on although entries lose their runs or change their scores. */
  force: z.boolean().default(false),
  /** Shown with the board, if the push pins a new edition of it. */
  note: noteSchema.optional(),
});
export type PushRequest = z.infer<typeof pushRequestSchema>;

/** A check comes before any upload, so it takes the caller's word for the tasks that the portal lacks. */
export const pushCheckSchema = pushRequestSchema.extend({
  tasks: tasksOf(taskSchema.extend({ spec: taskSpecSchema.optional() })),
});
export type PushCheck = z.infer<typeof pushCheckSchema>;

export const pushReportSchema = z.object({
  benchmark: namedSchema.extend({ edition: z.int(), created: z.boolean() }),
  /** False where the portal already holds just this. */
  changed: z.boolean(),
  tasks: z.array(
    z.object({
      slug: z.string(),
      version: hashSchema,
      /** `hosted`: it was only described, and now has its files. */
      change: z.enum(["added", "hosted", "changed", "unchanged"]),
    }),
  ),
  removed: z.array(z.string()),
  /** The tasks whose bundles are still to be uploaded. */
  missing: z.array(z.string()),
  /** Those that agents run on. */
  tracks: z.array(namedSchema),
  judging: z.object({ models: z.array(z.string()), lab: namedSchema }).nullable(),
  /** Entries that lose runs or a rank, or whose score changes. Any of these makes the push need `force`. */
  affected: z.array(z.object({ id: idSchema, entry: z.string(), before: figure, after: figure })),
  notices: z.array(z.string()),
});
export type PushReport = z.infer<typeof pushReportSchema>;

export function needsForce(affected: PushReport["affected"]): Refusal {
  const names = affected.slice(0, 5).map(({ entry }) => `"${entry}"`);
  const more = affected.length > names.length ? ` and ${affected.length - names.length} more` : "";
  return new Refusal(
    "conflict",
    `This push would unrank ${affected.length === 1 ? "an entry" : "entries"}, or change a score: ${names.join(", ")}${more}. Runs count only on the version of a task that they ran on. To keep them by a rescore, a regrade or a rerun, push with --propose. To go on without them, add --force; to leave this board as it is, push with --as SLUG.`,
  );
}

const pushing = {
  method: "POST",
  access: "maintainer",
  params: bySlug,
  maxBodyBytes: 16 * 1024 * 1024,
  response: pushReportSchema,
} as const;

export const pushEndpoints = {
  checkPush: {
    ...pushing,
    path: "/benchmarks/{slug}/push/check",
    summary: "What a push would do, and which task bundles the portal lacks. It stores nothing",
    body: pushCheckSchema,
  },
  uploadTask: {
    method: "POST",
    path: "/task-uploads",
    summary: "Upload a task's folder for a push. One that no push takes up is removed after a day",
    access: "maintainer",
    query: z.strictObject({ task: slugSchema }),
    archive: true,
    status: 201,
    response: taskSchema,
  },
  pushBenchmark: {
    ...pushing,
    path: "/benchmarks/{slug}/push",
    summary: "Pin uploaded tasks as a benchmark's edition and add its tracks, wholly or not at all",
    body: pushRequestSchema,
  },
} as const satisfies Record<string, Endpoint>;
