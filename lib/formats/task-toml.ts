import { z } from "zod";
import { slugSchema } from "@/lib/contracts/common";
import {
  MAX_METRICS,
  MAX_SUBTASKS,
  metricSchema,
  sourcePaperSchema,
  subtaskSchema,
  taskSpecSchema,
} from "@/lib/contracts/task";

const spec = taskSpecSchema.shape;
const metric = metricSchema.shape;
const method = spec.baseline.unwrap().shape;
const reference = spec.reference.unwrap().shape;
const paper = sourcePaperSchema.shape;

const methodFields = {
  label: method.label,
  source: method.source.default(null),
  url: method.url.default(null),
};

const metricTable = z.strictObject({
  slug: slugSchema,
  title: metric.title.optional(),
  key: metric.key.optional(),
  direction: metric.direction.default("higher"),
  baseline: metric.baseline.default(null),
  reference: metric.reference.default(null),
  scored: metric.scored.default(true),
  cap: metric.cap.default(null),
  mean_of: metric.meanOf.default(null),
  tolerance: metric.tolerance,
  plausible: metric.plausible,
});

const paperTable = z.strictObject({
  title: paper.title,
  url: paper.url.default(null),
  // TOML reads a date with no quotes as a value of its own kind, which prints as it was typed.
  date: z.preprocess((date) => (date instanceof Date ? date.toISOString() : date), paper.date).default(null),
});

const subtaskTable = z.strictObject({
  slug: slugSchema,
  title: subtaskSchema.shape.title.optional(),
  primary: z.boolean().default(false),
  metrics: z.array(metricTable).min(1).max(MAX_METRICS),
});

export const assayTable = z.strictObject({
  title: spec.title.optional(),
  summary: spec.summary.default(null),
  category: spec.category.optional(),
  isolation: spec.isolation.default("shared"),
  setup: spec.setup.default(null),
  execute: spec.execute.default(null),
  gpu_memory_mb: spec.gpuMemoryMb,
  cpu_only: spec.cpuOnly,
  blocked: spec.blocked,
  inspects: spec.inspects,
  root: spec.root,
  grading_network: spec.gradingNetwork,
  fails_without_reward: spec.failsWithoutReward,
  datasets: spec.datasets,
  install: spec.install,
  stages: spec.stages,
  grader: spec.grader,
  trusts_logs: spec.trustsLogs,
  grade_checkpoints: spec.gradesCheckpoints,
  paper: paperTable.optional(),
  license: spec.license,
  held_out: spec.heldOut,
  protected: spec.protected,
  visible: spec.visible,
  tolerance: spec.tolerance,
  grading_tolerance: spec.gradingTolerance,
  baseline: z.strictObject({ ...methodFields, command: method.command }).optional(),
  reference: z
    .strictObject({ kind: reference.kind, ...methodFields, n: reference.n, hours: reference.hours })
    .optional(),
  data: z
    .array(z.strictObject({ ...methodFields, license: spec.data.element.shape.license }))
    .max(20)
    .default([]),
  subtasks: z.array(subtaskTable).max(MAX_SUBTASKS).default([]),
});

export const ASSAY_KEYS = Object.keys(assayTable.shape);

/** Those that a runner of protocol 2 reads. */
const EARLIER_KEYS = [
  ...["title", "summary", "isolation", "setup", "execute", "gpu_memory_mb", "blocked"],
  ...["baseline", "reference", "data", "subtasks"],
];

/** Whether a runner of protocol 2 would refuse this table, whose keys were typed as `typed`. */
export function usesLaterKeys(typed: string[], { baseline, reference, subtasks }: AssayTable): boolean {
  const nested = [
    ...[baseline?.command, reference?.n, reference?.hours],
    ...subtasks.flatMap(({ metrics }) =>
      metrics.flatMap(({ tolerance, plausible }) => [tolerance, plausible]),
    ),
  ];
  return typed.some((key) => !EARLIER_KEYS.includes(key)) || nested.some((value) => value !== undefined);
}

/** Harbor's own default, for the grader and for building the environment. */
const DEFAULT_TIMEOUT_SEC = 600;

/** Node's timers fire at once if given more than about 24.8 days. */
const seconds = z
  .number()
  .positive()
  .max(24 * 86_400, "must be at most 24 days, in seconds");

const SIZE = /^\s*(\d+(?:\.\d+)?)\s*([KMGT])(?:i?B?)\s*$/i;
const SIZE_ADVICE = 'must be a size with a unit, such as "2G" or "512M"';

/** Harbor's older way to give a size, which becomes megabytes. */
const size = z
  .string(SIZE_ADVICE)
  .regex(SIZE, SIZE_ADVICE)
  .transform((text) => {
    const [, amount = "", unit = ""] = SIZE.exec(text) ?? [];
    return Math.floor(Number(amount) * 1024 ** ("KMGT".indexOf(unit.toUpperCase()) - 1));
  })
  .pipe(z.int().positive("must be at least 1M"));

/** task.toml as it is typed. Harbor's tables may hold keys that mean nothing here; ours may not. */
export const taskTomlSchema = z.object({
  metadata: z
    .object({
      // Harbor leaves [metadata] free-form, so a value that does not fit is not the task's fault.
      category: spec.category.default(null).catch(null),
      summary: spec.summary.default(null).catch(null),
      assay: assayTable.prefault({}),
    })
    .prefault({}),
  agent: z.object({ timeout_sec: seconds.optional() }).prefault({}),
  verifier: z.object({ timeout_sec: seconds.default(DEFAULT_TIMEOUT_SEC) }).prefault({}),
  environment: z
    .object({
      build_timeout_sec: seconds.default(DEFAULT_TIMEOUT_SEC),
      docker_image: spec.image.default(null),
      cpus: spec.cpus.default(null),
      memory_mb: spec.memoryMb.default(null),
      memory: size.optional(),
      storage_mb: spec.storageMb.default(null),
      storage: size.optional(),
      gpus: spec.gpus.default(0),
      gpu_types: spec.gpuTypes,
    })
    .prefault({}),
});

export type AssayTable = z.output<typeof assayTable>;
export type SubtaskTable = z.output<typeof subtaskTable>;
