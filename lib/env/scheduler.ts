import { z } from "zod";
import { Refusal } from "@/lib/contracts/errors";
import { MAX_GPU_KINDS } from "@/lib/contracts/scheduler";
import { list, whole } from "./read";

const fullPath = z.string().regex(/^\/[^%\\\n]+$/, "must be a full path, with no % or backslash");
const slurmName = z.string().regex(/^\w[\w.+@:-]*$/, "must be a name, as Slurm lists it");
const words = z.string().transform((given) => given.split(/\s+/));

const GPU_KIND = /^([\w.+-]{1,80})(?:=([\w.+-]{1,80}))?(?::([1-9]\d{0,8}))?$/;
const gpuKind = z
  .string()
  .regex(
    GPU_KIND,
    "must be Slurm's type, with a model and its memory in MB if wanted, as in a100_80=A100:81920",
  )
  .transform((given) => {
    const [, type = "", model = type, memoryMb] = GPU_KIND.exec(given) ?? [];
    return { type, model, memoryMb: memoryMb ? Number(memoryMb) : null };
  });

/** With one of these, a job would not be the one that the runner asked for, or could not be found again. */
const OWN_OPTIONS = [
  ...[
    "array",
    "chdir",
    "clusters",
    "cpus-per-task",
    "error",
    "export",
    "export-file",
    "get-user-env",
    "gpus",
  ],
  ...["gpus-per-node", "gpus-per-task", "gres", "job-name", "mem", "mem-per-cpu", "mem-per-gpu", "nodes"],
  ...["ntasks", "output", "requeue", "signal", "test-only", "time", "time-min", "wait", "wrap"],
  ...["account", "partition", "qos"],
];
const sbatchOption = z
  .string()
  .regex(/^--[a-z][a-z-]+(=.+)?$/, "must be long options of sbatch, as in --constraint=nvme")
  // sbatch takes the start of a name for the whole.
  .refine((given) => !OWN_OPTIONS.some((own) => own.startsWith(given.slice(2).split("=")[0]!)), {
    error: ({ input }) => `must not hold ${String(input)}, which the runner sets itself or has a setting for`,
  });

export const schedulerVariables = {
  ASSAY_SCHEDULER: z.enum(["slurm"], "must be slurm, or not set").optional(),
  ASSAY_SCHEDULER_POLL_SEC: whole(1, 600).default(10),
  ASSAY_JOB_DIR: fullPath.optional(),
  ASSAY_JOB_SCRATCH: fullPath.optional(),
  ASSAY_JOB_PRELUDE: fullPath.optional(),
  ASSAY_JOB_COMMAND: words.optional(),
  ASSAY_JOB_EXTRA_SEC: whole(0, 30 * 86_400).default(1800),
  ASSAY_JOB_EXTRA_MB: whole(0, 2 ** 24).default(1024),
  ASSAY_SLURM_PARTITION: list(slurmName).optional(),
  ASSAY_SLURM_GPU_PARTITION: list(slurmName).optional(),
  ASSAY_SLURM_ACCOUNT: slurmName.optional(),
  ASSAY_SLURM_QOS: slurmName.optional(),
  ASSAY_SLURM_GPUS: list(gpuKind)
    .refine((given) => given.length <= MAX_GPU_KINDS, `must list at most ${MAX_GPU_KINDS} types`)
    .optional(),
  ASSAY_SLURM_OPTIONS: words.pipe(z.array(sbatchOption)).optional(),
};

type Given = z.output<z.ZodObject<typeof schedulerVariables>> & {
  ASSAY_SANDBOX: string;
  ASSAY_GPUS: string[];
  ASSAY_PAUSE_SEC: number;
};

/** Null for a runner that runs its attempts itself. `passedOn` are the settings that it gives its jobs. */
export function schedulerSettings(env: Given, passedOn: Record<string, string>) {
  const refuse = (problem: string) => new Refusal("invalid", `A setting is wrong. ${problem}.`);
  if (!env.ASSAY_SCHEDULER) {
    // Agents would run on the submit host.
    const [stray] =
      Object.entries(env).find(([name, value]) => name.startsWith("ASSAY_SLURM_") && value) ?? [];
    if (stray) throw refuse(`${stray} needs ASSAY_SCHEDULER=slurm`);
    return null;
  }
  if (env.ASSAY_SANDBOX === "none")
    throw refuse("A cluster's jobs need a sandbox, so ASSAY_SANDBOX cannot be none");
  if (env.ASSAY_GPUS.some((name) => !/^(all|none)$/i.test(name)))
    throw refuse("Slurm chooses the devices, so ASSAY_GPUS must be all or none. See ASSAY_SLURM_GPUS");
  const partitions = env.ASSAY_SLURM_PARTITION ?? [];
  return {
    name: env.ASSAY_SCHEDULER,
    pollSec: env.ASSAY_SCHEDULER_POLL_SEC,
    /** A folder that the nodes see too. Null for the runner's own. */
    sharedDir: env.ASSAY_JOB_DIR ?? null,
    /** On each node. Null for its temporary folder. */
    scratch: env.ASSAY_JOB_SCRATCH ?? null,
    prelude: env.ASSAY_JOB_PRELUDE ?? null,
    /** What starts `assay` on a node. */
    command: env.ASSAY_JOB_COMMAND ?? [process.execPath, ...process.argv.slice(1, 2)],
    extraSec: env.ASSAY_JOB_EXTRA_SEC,
    extraMb: env.ASSAY_JOB_EXTRA_MB,
    pauseSec: env.ASSAY_PAUSE_SEC,
    passedOn,
    slurm: {
      partitions,
      gpuPartitions: env.ASSAY_SLURM_GPU_PARTITION ?? partitions,
      account: env.ASSAY_SLURM_ACCOUNT ?? null,
      qos: env.ASSAY_SLURM_QOS ?? null,
      /** The only types to use. Null for all that Slurm lists. */
      gpus: env.ASSAY_GPUS.some((name) => /^none$/i.test(name)) ? [] : (env.ASSAY_SLURM_GPUS ?? null),
      options: env.ASSAY_SLURM_OPTIONS ?? [],
    },
  };
}
export type SchedulerSettings = NonNullable<ReturnType<typeof schedulerSettings>>;
