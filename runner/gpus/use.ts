import type { Gpu, GpuUse } from "@/lib/contracts/gpus";
import { systemClock } from "../clock";
import type { JobClock } from "../limits/job-clock";
import { askDriver, type ReportedGpu } from "./report";

/** A short job is sampled often, and a long one at this period. */
const LONGEST_PERIOD_MS = 15_000;
const SHORTEST_PERIOD_MS = 1000;

/** Sums up the samples of one device. */
export class DeviceUse {
  private samples = 0;
  private peakMemoryMb: number | null = null;
  private busyMs = 0;
  private knownMs = 0;

  constructor(private readonly gpu: Gpu) {}

  /** A sample stands for the time since the one before. */
  add(report: readonly ReportedGpu[], spanMs: number): void {
    const sample = report.find(({ uuid }) => uuid === this.gpu.uuid);
    if (!sample) return;
    this.samples++;
    if (sample.usedMb !== null) this.peakMemoryMb = Math.max(this.peakMemoryMb ?? 0, sample.usedMb);
    if (sample.utilization === null) return;
    this.busyMs += sample.utilization * spanMs;
    this.knownMs += spanMs;
  }

  get use(): GpuUse {
    const { samples, peakMemoryMb } = this;
    const { uuid, model, memoryMb, driver } = this.gpu;
    const meanUtilization = this.knownMs > 0 ? Math.round((1000 * this.busyMs) / this.knownMs) / 1000 : null;
    return { uuid, model, memoryMb, driver, meanUtilization, peakMemoryMb, samples };
  }
}

/** Samples a job's devices, but not in its pauses, until the signal is aborted. Gives what reads their use so far. */
export function watchGpus(
  gpus: readonly Gpu[],
  clock: JobClock,
  signal: AbortSignal,
): () => { gpus?: GpuUse[] } {
  if (gpus.length === 0) return () => ({});
  const tallies = gpus.map((gpu) => new DeviceUse(gpu));
  async function sample(): Promise<void> {
    while (!signal.aborted) {
      const before = clock.elapsedMs;
      await systemClock.sleep(Math.min(Math.max(SHORTEST_PERIOD_MS, before / 10), LONGEST_PERIOD_MS), signal);
      // A sample that fails shows as one fewer in the count.
      const report = signal.aborted || !clock.running ? [] : await askDriver(signal).catch(() => []);
      for (const tally of tallies) tally.add(report, clock.elapsedMs - before);
    }
  }
  void sample();
  return () => ({ gpus: tallies.map(({ use }) => use) });
}
