import type { SchedulerSettings } from "@/lib/env";
import type { Placement, Scheduler } from "./scheduler";
import { Slurm, slurmPlacement } from "./slurm";

interface Kind {
  /** `tag` tells this runner's jobs from all others, and is the same after a restart. */
  open(settings: SchedulerSettings, tag: string): Scheduler;
  /** Called inside a job. */
  placement(): Placement;
}

export const SCHEDULERS: Record<SchedulerSettings["name"], Kind> = {
  slurm: { open: ({ slurm }, tag) => new Slurm(slurm, tag), placement: slurmPlacement },
};
