import type { Device } from "../gpus/discover";
import type { EngineName } from "./engine";

const SHARED_NODES = ["nvidiactl", "nvidia-uvm", "nvidia-uvm-tools"];

const ids = (gpus: readonly Device[]) => gpus.map(({ uuid }) => uuid).join(",");

/** A device that is missing is found by the runner's trial at start, and never offered. */
export function bubblewrapGpuOptions(gpus: readonly Device[]): string[] {
  if (gpus.length === 0) return [];
  const nodes = [...SHARED_NODES, ...gpus.map(({ minor }) => `nvidia${minor}`)];
  return [
    ...nodes.flatMap((name) => ["--dev-bind-try", `/dev/${name}`, `/dev/${name}`]),
    // CUDA does not start without it.
    ...["--ro-bind", "/sys", "/sys"],
    ...["--setenv", "CUDA_VISIBLE_DEVICES", ids(gpus)],
  ];
}

/** CUDA images ask for all devices in this variable, which an engine with NVIDIA's runtime as its default obeys. */
export function engineGpuOptions(engine: EngineName, gpus: readonly Device[]): string[] {
  if (gpus.length === 0) return ["--env", "NVIDIA_VISIBLE_DEVICES=void"];
  const visible = ["--env", `NVIDIA_VISIBLE_DEVICES=${ids(gpus)}`];
  // Docker reads the value as CSV, so a list needs quotes of its own.
  if (engine === "docker") return [...visible, "--gpus", `"device=${ids(gpus)}"`];
  return [...visible, ...gpus.flatMap(({ uuid }) => ["--device", `nvidia.com/gpu=${uuid}`])];
}
