import { EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import path from "node:path";
import { messageOf } from "@/lib/contracts/errors";
import { chooseGpus, describeGpuNeed, type Gpu, type GpuNeed, gpuSchema } from "@/lib/contracts/gpus";
import { hostVariables, type RunnerSettings } from "@/lib/env";
import { shellWord } from "@/lib/formats/shell";
import { runTrial } from "../sandboxes/probe";
import { runProgram } from "../sandboxes/program";
import type { Sandbox } from "../sandboxes/sandbox";
import { type Device, gpuName, selectDevices } from "./discover";
import { askDriver } from "./report";

/** A runner's GPUs, each in the hands of one attempt at a time. */
export class GpuPool {
  private readonly taken = new Set<Device>();
  private readonly freed = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly all: readonly Device[],
    /** For the operator: why a device, or all of them, cannot be used. */
    readonly problems: readonly string[] = [],
  ) {}

  /** Keeps only the devices that a trial job in this sandbox could see, each with no other beside it. */
  static async open(settings: Pick<RunnerSettings, "gpus" | "dataDir">, sandbox: Sandbox): Promise<GpuPool> {
    const program = findOnPath("nvidia-smi");
    if (settings.gpus.includes("none") || sandbox.name === "none") return new GpuPool([]);
    const problems: string[] = [];
    const explain = (error: unknown) => {
      problems.push(`No GPU is used: ${messageOf(error)}`);
      return [];
    };
    const selected = selectDevices(program ? await askDriver().catch(explain) : [], settings.gpus);
    problems.push(...selected.problems);
    if (!program || selected.devices.length === 0) return new GpuPool([], problems);

    // CUDA makes /dev/nvidia-uvm at its first use, which it cannot do from a sandbox.
    await runProgram("nvidia-modprobe", ["-u", "-c=0"]).catch(() => undefined);
    const dir = path.join(await realpath(settings.dataDir), "runner", "scratch", "gpu-trial");
    // An engine puts the driver's programs on the container's own PATH.
    const command = sandbox.name === "bubblewrap" ? `${shellWord(program)} -L` : "nvidia-smi -L";
    const usable = [];
    for (const device of selected.devices) {
      try {
        const seen = (await runTrial(sandbox, dir, { command, gpus: [device] })).match(/GPU-[0-9a-f-]+/g);
        if (seen?.join() !== device.uuid) throw new Error(`It saw ${seen?.join(" and ") ?? "no GPU"}.`);
        usable.push(device);
      } catch (error) {
        problems.push(
          `${gpuName(device)} is not used, as a trial in ${sandbox.name} failed. ${messageOf(error)}`,
        );
      }
    }
    return new GpuPool(usable, problems);
  }

  get devices(): Gpu[] {
    return this.all.map((device) => gpuSchema.parse(device));
  }

  /**
   * Waits for devices that meet the need. It takes those that the portal set aside if it has them: one may still
   * be held by an attempt that the portal has given up.
   */
  async use<T>(
    need: GpuNeed,
    wanted: readonly string[] | undefined,
    signal: AbortSignal,
    work: (devices: Device[]) => Promise<T>,
  ): Promise<T> {
    const setAside = this.all.filter(({ uuid }) => wanted?.includes(uuid));
    const candidates = chooseGpus(setAside, need) ? setAside : this.all;
    if (!chooseGpus(candidates, need)) {
      throw new Error(`The run needs ${describeGpuNeed(need)}, which this runner does not have.`);
    }
    const chooseFree = () =>
      chooseGpus(
        candidates.filter((device) => !this.taken.has(device)),
        need,
      );
    let devices;
    while (!(devices = chooseFree())) await once(this.freed, "freed", { signal });
    for (const device of devices) this.taken.add(device);
    try {
      return await work(devices);
    } finally {
      for (const device of devices) this.taken.delete(device);
      this.freed.emit("freed");
    }
  }
}

const findOnPath = (name: string) =>
  (hostVariables().PATH ?? "")
    .split(path.delimiter)
    .map((dir) => path.join(dir, name))
    .find(existsSync);
