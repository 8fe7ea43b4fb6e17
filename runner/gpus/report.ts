import { XMLParser } from "fast-xml-parser";
import { z } from "zod";
import { describeIssues } from "@/lib/contracts/common";
import { runProgram } from "../sandboxes/program";

/** A figure comes with its unit, or is "N/A" or another phrase where the device cannot give it. */
const figure = z
  .string()
  .transform((text) => (/^\d/.test(text) ? Number.parseFloat(text) : null))
  .catch(null);

const reportSchema = z.object({
  nvidia_smi_log: z.object({
    driver_version: z.string().default("unknown"),
    gpu: z
      .array(
        z.object({
          uuid: z.string(),
          product_name: z.string(),
          minor_number: figure,
          mig_mode: z.object({ current_mig: z.string() }).optional(),
          fb_memory_usage: z.object({ total: figure, used: figure }).optional(),
          utilization: z.object({ gpu_util: figure }).optional(),
        }),
      )
      .default([]),
  }),
});

const parser = new XMLParser({
  parseTagValue: false,
  processEntities: false,
  isArray: (_name, path) => path === "nvidia_smi_log.gpu",
});

/** Reads the output of `nvidia-smi -q -x`, the one form that gives a device's number in /dev. */
export function readReport(xml: string) {
  const parsed = reportSchema.safeParse(parser.parse(xml));
  if (!parsed.success) throw new Error(`nvidia-smi's report cannot be read. ${describeIssues(parsed.error)}`);
  const { driver_version: driver, gpu } = parsed.data.nvidia_smi_log;
  return gpu.map((device, index) => {
    const percent = device.utilization?.gpu_util ?? null;
    return {
      index,
      driver,
      uuid: device.uuid,
      model: device.product_name,
      minor: device.minor_number,
      partitioned: device.mig_mode?.current_mig === "Enabled",
      memoryMb: device.fb_memory_usage?.total ?? null,
      usedMb: device.fb_memory_usage?.used ?? null,
      utilization: percent === null ? null : Math.min(1, percent / 100),
    };
  });
}
export type ReportedGpu = ReturnType<typeof readReport>[number];

export const askDriver = async (signal?: AbortSignal) =>
  readReport(await runProgram("nvidia-smi", ["-q", "-x"], { signal, timeoutSec: 60 }));
