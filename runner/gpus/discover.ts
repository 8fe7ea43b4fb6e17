import { Refusal } from "@/lib/contracts/errors";
import { type Gpu, gpuSchema } from "@/lib/contracts/gpus";
import type { ReportedGpu } from "./report";

export interface Device extends Gpu {
  /** Its number in /dev, which is not always its index in nvidia-smi. */
  minor: number;
}

export const gpuName = ({ model, uuid }: Pick<Gpu, "model" | "uuid">) => `${model} (${uuid})`;

/** The devices that `ASSAY_GPUS` names and that can be given to a run, and why the others cannot. */
export function selectDevices(reported: readonly ReportedGpu[], wanted: readonly string[]) {
  const isNamed = (name: string, { index, uuid }: ReportedGpu) =>
    ["all", String(index), uuid.toLowerCase()].includes(name.toLowerCase());
  const absent = wanted.find((name) => name !== "all" && !reported.some((device) => isNamed(name, device)));
  if (absent) throw new Refusal("invalid", `ASSAY_GPUS names ${absent}, which nvidia-smi does not list.`);

  const devices: Device[] = [];
  const problems: string[] = [];
  for (const device of reported.filter((device) => wanted.some((name) => isNamed(name, device)))) {
    const gpu = gpuSchema.safeParse(device).data;
    const leaveOut = (why: string) => problems.push(`${gpuName(device)} is not used, as ${why}.`);
    if (device.partitioned) leaveOut("it is split by MIG");
    else if (device.minor === null) leaveOut("it has no node in /dev");
    else if (!gpu) leaveOut("the driver does not give its memory");
    else devices.push({ ...gpu, minor: device.minor });
  }
  return { devices, problems };
}
