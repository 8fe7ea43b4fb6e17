import { z } from "zod";
import { lineSchema, slugSchema, textSchema, webUrlSchema } from "./common";
import { graderSchema } from "./graders";
import { stagesSchema } from "./graders/review";
import { allowedHostSchema, blockedAddressSchema } from "./network";

export const TASK_MANIFEST = "task.toml";

/** Holds `[metadata.assay]`'s keys beside a task.toml that is to stay as its authors wrote it. */
export const TASK_ADDITIONS = "assay.toml";

/** The variable that holds a data set's path. */
export const datasetVariable = (name: string) => `ASSAY_DATASET_${name.toUpperCase().replaceAll("-", "_")}`;

export const metricSchema = z.object({
  slug: slugSchema,
  title: lineSchema(120),
  /** Its name in the grader's reward.json. */
  key: lineSchema(200),
  direction: z.enum(["higher", "lower"]),
  baseline: z.number().nullable(),
  reference: z.number().nullable(),
  scored: z.boolean(),
  cap: z.number().positive().nullable(),
  meanOf: z.array(slugSchema).min(1).nullable(),
});

export const subtaskSchema = z.object({
  slug: slugSchema,
  title: lineSchema(120),
  primary: z.boolean(),
  metrics: z.array(metricSchema).min(1).max(100),
});

export const ISOLATIONS = ["outputs", "split", "shared"] as const;

/** Where a reference comes from. A `reference-solution` was written for the task and is no human result. */
export const REFERENCE_KINDS = [
  "reference-solution",
  "published-result",
  "timed-attempts",
  "threshold",
] as const;

/** What a step may reach: nothing, anything, or these hosts. */
export const taskNetworkSchema = z.union(
  [z.enum(["none", "open"]), z.array(allowedHostSchema).min(1).max(200)],
  {
    error: 'must be "none", "open" or a list of hosts',
  },
);
export type TaskNetwork = z.infer<typeof taskNetworkSchema>;

const methodSchema = z.object({
  label: lineSchema(200),
  source: lineSchema(500).nullable(),
  url: webUrlSchema.nullable(),
});

/** A task.toml after reading, with every default filled in. It is stored with each task version. */
export const taskSpecSchema = z.object({
  title: lineSchema(120),
  summary: textSchema(1000).nullable(),
  category: lineSchema(80).nullable(),
  isolation: z.enum(ISOLATIONS),
  /** Run in the workspace before the agent starts. Its failure is the task's fault. */
  setup: textSchema(4000).nullable(),
  /** For `split`: runs the agent's code in a sandbox of its own, before the grader reads what it wrote. */
  execute: textSchema(4000).nullable(),
  image: lineSchema(300).nullable(),
  /** Null where the task leaves it to the track. */
  agentTimeoutSec: z.number().positive().nullable(),
  verifierTimeoutSec: z.number().positive(),
  setupTimeoutSec: z.number().positive(),
  cpus: z.number().positive().nullable(),
  memoryMb: z.int().positive().nullable(),
  storageMb: z.int().positive().nullable(),
  gpus: z.int().nonnegative(),
  gpuTypes: z.array(lineSchema(80)).max(20).optional(),
  gpuMemoryMb: z.int().positive().optional(),
  /** It takes no GPU even on a track that gives them. `gpus` of 0 leaves that to the track. */
  cpuOnly: z.boolean().optional(),
  /** Addresses that the agent may not reach, whatever its track allows. */
  blocked: z.array(blockedAddressSchema).max(1000).optional(),
  /** What its environment/Dockerfile does: only `copies` files, which any sandbox can do, or `builds`. */
  dockerfile: z.enum(["copies", "builds"]).optional(),
  /** Its steps run as root, in a container that they can write to. */
  root: z.boolean().optional(),
  /** In place of its image's. */
  workdir: lineSchema(500).startsWith("/", "must be a full path").optional(),
  /** The agent reaches only what both this and its track allow. */
  agentNetwork: taskNetworkSchema.optional(),
  /** Without it, the grader has none. */
  gradingNetwork: taskNetworkSchema.optional(),
  /** Its task.toml has an `env`. The values stay in the bundle, as they may be answers. */
  setsVariables: z.boolean().optional(),
  /** It has an assay.toml, which runners before protocol 3 ignore, or a key that they refuse. */
  hasLaterKeys: z.boolean().optional(),
  /** Its test.sh stops with no reward when a test fails, so that is the agent's failure and not ours. */
  failsWithoutReward: z.boolean().optional(),
  /** With `container`, the tests see all the files of the agent's container, and not only the workspace. */
  inspects: z.enum(["workspace", "container"]).optional(),
  /** Folders that a runner's operator provides under these names, shown read-only at /data/NAME. */
  datasets: z.array(slugSchema).max(20).optional(),
  /** Installs the task's dependencies, once for each runner. */
  install: textSchema(4000).optional(),
  stages: stagesSchema.optional(),
  grader: graderSchema.optional(),
  /** The grader only adds up what the agent says that it measured. */
  trustsLogs: z.boolean().optional(),
  /** Whether the workspace is also graded as it was during the run, to plot the score over time. */
  gradesCheckpoints: z.boolean().optional(),
  baseline: methodSchema.nullable(),
  reference: methodSchema.extend({ kind: z.enum(REFERENCE_KINDS) }).nullable(),
  data: z.array(methodSchema.extend({ license: lineSchema(200) })).max(20),
  subtasks: z.array(subtaskSchema).min(1).max(200),
});

export type TaskSpec = z.infer<typeof taskSpecSchema>;

export const rawResultsSchema = z.record(slugSchema, z.record(slugSchema, z.number().nullable()));
