import { counted } from "@/lib/contracts/amounts";
import { messageOf, Refusal } from "@/lib/contracts/errors";
import { describeGpuNeed } from "@/lib/contracts/gpus";
import type { GpuKind } from "@/lib/contracts/scheduler";
import { type SchedulerSettings, slurmJob, slurmVariables } from "@/lib/env";
import { runProgram } from "../../sandboxes/program";
import {
  type JobOrder,
  outputOf,
  type Placement,
  SAVING_SEC,
  type Scheduler,
  type SeenJob,
} from "../scheduler";
import { gresFor, NODES_FORMAT, readStock, type Stock } from "./gres";
import { QUEUE_FORMAT, readQueue } from "./queue";

/** The runner's start waits for these, and its jobs' leases with it. */
const BRIEF_SEC = 10;
const PATIENT_SEC = 120;
/** By default Slurm considers its whole queue every minute. */
const SETTLING_MS = 5 * 60_000;

/** sbatch exits with 1 for every failure, so only its words tell one that passes from one that does not. */
const PASSING =
  /SubmitJob|unable to contact|timed out|zero bytes|connection|temporarily|try again|standby|inactive or drain|communication|munge|authentication|unexpected message|I\/O error|disabled|gave no answer|aborted/i;
const WRONG_SETTING =
  /invalid|unrecognized|ambiguous|requires an argument|not permitted|not installed|configuration (source|file)/i;

/** Slurm, through its own commands, which need no daemon beside the controller. */
export class Slurm implements Scheduler {
  readonly name = "Slurm";
  private readonly prefix: string;
  private stock: Stock | null = null;
  private firstSeen = new Map<string, number>();

  constructor(
    private readonly settings: SchedulerSettings["slurm"],
    tag: string,
  ) {
    this.prefix = `assay-${tag}-`;
  }

  async check(): Promise<void> {
    const { partitions, gpuPartitions } = this.settings;
    const tries = [...new Set([partitions.join(), gpuPartitions.join()])].map((partition) =>
      this.call("sbatch", [...this.booking(partition), "--test-only", "--time=1", "--wrap=true"], {
        timeoutSec: BRIEF_SEC,
      }),
    );
    await Promise.all(tries).catch((cause: unknown) => {
      const said = wordsOf(cause);
      if (PASSING.test(said) || !WRONG_SETTING.test(said))
        throw new Error(`Slurm would not take a job just now (${said}). Check it with sinfo.`, { cause });
      const advice = "Run on a submit host, and check the ASSAY_SLURM_ settings.";
      throw new Refusal("invalid", `Slurm refuses this runner's jobs (${said}). ${advice}`, { cause });
    });
  }

  async survey(signal: AbortSignal): Promise<GpuKind[]> {
    const { kinds } = await this.takeStock(signal);
    return kinds.map(({ model, memoryMb, perNode }) => ({ model, memoryMb, perNode }));
  }

  async submit(order: JobOrder, signal: AbortSignal): Promise<string> {
    const { attempt, dir, script, cpus, memoryMb, workSec, gpu } = order;
    const gres = gpu.gpus > 0 ? gresFor(this.stock ?? (await this.takeStock(signal)), gpu) : undefined;
    if (gres === null) throw new Refusal("invalid", `No node of the cluster has ${describeGpuNeed(gpu)}.`);
    const minutes = Math.ceil((workSec + SAVING_SEC) / 60);
    const options = [
      ...this.booking((gres ? this.settings.gpuPartitions : this.settings.partitions).join()),
      ...[
        "--parsable",
        `--job-name=${this.prefix}${attempt}`,
        `--chdir=${dir}`,
        `--output=${outputOf("%j")}`,
      ],
      ...["--nodes=1", "--ntasks=1", `--cpus-per-task=${cpus}`, `--mem=${memoryMb}M`, `--time=${minutes}`],
      ...(gres ? [`--gres=${gres}`] : []),
      // All of sbatch's own few variables. With NONE, Slurm would load the user's login environment instead.
      ...["--no-requeue", "--export=ALL"],
      // A submit host often has tight limits of its own.
      "--propagate=NONE",
      // Where the site has preempt_send_user_signal, this also gives the job its partition's grace time.
      "--signal=B:TERM@60",
    ];
    const reply = await this.call("sbatch", [...options, script], { signal }).catch((cause: unknown) => {
      if (PASSING.test(wordsOf(cause))) throw cause;
      const asked = [counted(cpus, "CPU"), `${memoryMb} MB`, ...(gres ? [gres] : [])].join(", ");
      throw new Refusal(
        "invalid",
        `Slurm refuses a job of ${asked} and ${minutes} minutes: ${wordsOf(cause)}.`,
        { cause },
      );
    });
    const id = /^(\d+)(;\S+)?$/m.exec(reply)?.[1];
    if (!id) throw new Error(`sbatch gave no job's id: ${reply.slice(0, 200)}`);
    return id;
  }

  async look(signal: AbortSignal): Promise<SeenJob[]> {
    const options = ["--me", "--all", "--states=all", "--noheader", `--format=${QUEUE_FORMAT}`];
    const listed = await this.call("squeue", options, { signal });
    const now = performance.now();
    const since = (id: string) => this.firstSeen.get(id) ?? now;
    const seen = readQueue(listed, this.prefix, (id) => now - since(id) > SETTLING_MS);
    this.firstSeen = new Map(seen.map(({ id }) => [id, since(id)]));
    return seen;
  }

  async cancel(ids: string[], signal: AbortSignal): Promise<void> {
    await this.call("scancel", ["--quiet", ...ids], { signal });
  }

  private async takeStock(signal: AbortSignal): Promise<Stock> {
    const options = ["--all", "--noheader", `--format=${NODES_FORMAT}`];
    const listed = await this.call("sinfo", options, {
      signal,
      timeoutSec: this.stock ? PATIENT_SEC : BRIEF_SEC,
    });
    return (this.stock = readStock(listed, this.settings));
  }

  /** The operator's own options come first, as the last of two wins. */
  private booking(partition: string): string[] {
    const { account, qos, options } = this.settings;
    const named = Object.entries({ partition, account, qos }).filter(([, value]) => value);
    return [...options, ...named.map(([name, value]) => `--${name}=${value}`)];
  }

  private call(program: string, args: string[], bounds: { signal?: AbortSignal; timeoutSec?: number }) {
    return runProgram(program, args, { timeoutSec: PATIENT_SEC, ...bounds, variables: slurmVariables() });
  }
}

const wordsOf = (error: unknown) =>
  messageOf(error)
    .replace(/sbatch: (error: )?/g, "")
    .replace(/\.$/, "");

export function slurmPlacement(): Placement {
  const { id, node, gpus } = slurmJob();
  return { where: `Slurm job ${id} on ${node}`, gpus };
}
