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

export const MAX_SUBTASKS = 200;
/** Of one sub-task. */
export const MAX_METRICS = 100;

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
  /** How far a measured baseline or reference may lie from the stated one, in the metric's own units. */
  tolerance: z.number().nonnegative().optional(),
  /** The raw values that an honest run can reach. One outside them is flagged for review. */
  plausible: z
    .strictObject({ min: z.number().optional(), max: z.number().optional() })
    .refine(({ min = -Infinity, max = Infinity }) => min <= max, "its min must not be above its max")
    .optional(),
});

export const subtaskSchema = z.object({
  slug: slugSchema,
  title: lineSchema(120),
  primary: z.boolean(),
  metrics: z.array(metricSchema).min(1).max(MAX_METRICS),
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

export const sourcePaperSchema = z.object({
  title: lineSchema(300),
  url: webUrlSchema.nullable(),
  /** When it first became public. A model that was trained later may have read it. */
  date: z.iso.date("must be a date, such as 2025-03-14").nullable(),
});

const globsIn = (place: string, example: string) =>
  z
    .array(
      lineSchema(300).refine(
        (glob) => !glob.startsWith("/") && !glob.split("/").includes(".."),
        `must be a path inside ${place}, such as "${example}"`,
      ),
    )
    .max(100);

const SHARE = "must be a share from 0 to 1, such as 0.02";
const shareSchema = z.number().min(0, SHARE).max(1, SHARE);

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
  paper: sourcePaperSchema.optional(),
  /** The task's own. Each data set has one too. */
  license: lineSchema(200).optional(),
  /** What would give it away, such as its runs' trajectories, is withheld from the public. */
  heldOut: z.boolean().optional(),
  /** Files of the workspace that the agent must not change. */
  protected: globsIn("the workspace", "data/**").optional(),
  /** Files of tests/ and solution/ whose content the agent is meant to see, so that it is no leak. */
  visible: globsIn("the task's folder", "tests/inputs.csv").optional(),
  /** How far a measured baseline or reference may lie from the stated one, as a share of that. A metric's own comes first. */
  tolerance: shareSchema.optional(),
  /** How far two gradings of one workspace may differ, as a share. */
  gradingTolerance: shareSchema.optional(),
  baseline: methodSchema
    .extend({
      /** Run in the workspace in place of an agent, it gives the baseline's values. */
      command: textSchema(4000).optional(),
    })
    .nullable(),
  reference: methodSchema
    .extend({
      kind: z.enum(REFERENCE_KINDS),
      /** How many people or attempts it rests on, and the hours that each had. */
      n: z.int().positive().optional(),
      hours: z.number().positive().optional(),
    })
    .nullable(),
  data: z.array(methodSchema.extend({ license: lineSchema(200) })).max(20),
  subtasks: z.array(subtaskSchema).min(1).max(MAX_SUBTASKS),
});

export type TaskSpec = z.infer<typeof taskSpecSchema>;
export type Subtask = TaskSpec["subtasks"][number];
export type Metric = Subtask["metrics"][number];

export const rawResultsSchema = z.record(slugSchema, z.record(slugSchema, z.number().nullable()));
