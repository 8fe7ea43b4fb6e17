import type { RunnerView } from "./api/runners";

export function stateOf({ online, drained, draining, holds }: RunnerView) {
  if (!online) return "offline";
  if (!drained && !draining) return "online";
  return holds.length > 0 ? "draining" : "drained";
}

/** Such as "2 × NVIDIA H100, 1 × NVIDIA L4". */
export function summarizeGpus({ gpus, scheduler }: RunnerView): string {
  if (scheduler) return scheduler.gpus.map(({ model, perNode }) => `${perNode} × ${model} a node`).join(", ");
  const models = gpus.map(({ model }) => model);
  return [...new Set(models)]
    .map((model) => `${models.filter((m) => m === model).length} × ${model}`)
    .join(", ");
}
