import { needsProtocol2, type AgentManifest } from "@/lib/contracts/agent";
import { counted } from "@/lib/contracts/amounts";
import { chooseGpus, describeGpuNeed, type GpuNeed } from "@/lib/contracts/gpus";
import { modelsOf } from "@/lib/contracts/graders";
import type { Grant } from "@/lib/contracts/grant";
import type { TaskNeeds } from "@/lib/contracts/limits";
import { providerOf } from "@/lib/contracts/models";
import type { Limits } from "@/lib/contracts/protocol";
import { kindsFor } from "@/lib/contracts/scheduler";
import type { Runner } from "../runners/secrets";

export type Abilities = Pick<
  Runner,
  "protocol" | "sandbox" | "providers" | "gpus" | "scheduler" | "datasets"
>;

/** What a run asks of a runner. */
export interface Needs {
  protocol: number;
  sandboxed: boolean;
  image: boolean;
  providers: string[];
  datasets: string[];
  gpu: GpuNeed;
  /** Why no runner could ever serve it, as when its track was changed after it was submitted. */
  impossible: string | null;
}

interface Work {
  limits: Limits;
  task: TaskNeeds;
  manifest: AgentManifest;
  grant: Grant | null;
  sandboxed: boolean;
  trial?: boolean;
}

/** An inspector only reads, so it takes none of what the task needs. */
export const needsToInspect = (model: string): Needs => ({
  ...{ protocol: 3, sandboxed: true, image: false, providers: [providerOf(model)] },
  ...{ datasets: [], gpu: { gpus: 0 }, impossible: null },
});

export function needsOf({ limits, task, manifest, grant, sandboxed, trial }: Work): Needs {
  const { gpus, gpuMemoryMb, gpuTypes } = limits;
  const sinceProtocol2 = [
    ...[grant, gpus > 0, limits.network !== "none", limits.extends, limits.overridesTasks],
    needsProtocol2(manifest),
  ];
  const sinceProtocol3 = [
    trial,
    limits.hint,
    task.hasLaterKeys,
    ...[task.root, task.workdir, task.agentNetwork, task.gradingNetwork, task.setsVariables],
    ...[task.dockerfile, task.inspects, task.datasets, task.install],
    ...[task.stages, task.grader, task.gradesCheckpoints, task.cpuOnly],
  ];
  const models = [...(grant?.models.map(({ id }) => id) ?? []), ...modelsOf(task.grader)];
  return {
    protocol: sinceProtocol3.some(Boolean) ? 3 : sinceProtocol2.some(Boolean) ? 2 : 1,
    sandboxed,
    image:
      Boolean(manifest.image ?? task.image) || task.dockerfile === "builds" || task.inspects === "container",
    providers: [...new Set(models.map(providerOf))].sort(),
    datasets: task.datasets ?? [],
    gpu: gpus > 0 ? { gpus, gpuMemoryMb, gpuTypes } : { gpus },
    impossible:
      task.gpus > gpus
        ? `The task needs ${counted(task.gpus, "GPU")}, and its track allows ${gpus}. Cancel, and submit on a track that allows enough.`
        : limits.extends && task.inspects === "container"
          ? "The task's tests inspect the agent's container, which is not saved, so its runs cannot be extended. Cancel this one."
          : null,
  };
}

interface Demand {
  /** Completes "No runner ...". */
  what: string;
  met: (runner: Abilities) => boolean;
}

function demandsOf({ protocol, sandboxed, image, providers, datasets, gpu }: Needs): Demand[] {
  const demands: (Demand | false)[] = [
    sandboxed && { what: "with a sandbox", met: ({ sandbox }) => sandbox !== "none" },
    protocol > 1 && {
      what: `of a recent enough version (protocol ${protocol})`,
      met: (runner) => runner.protocol >= protocol,
    },
    image && {
      what: "that runs images (Podman or Docker)",
      met: ({ sandbox }) => sandbox === "podman" || sandbox === "docker",
    },
    ...providers.map((provider): Demand => ({
      what: `that lists the provider ${provider} in ASSAY_UPSTREAMS`,
      met: (runner) => runner.providers.includes(provider),
    })),
    ...datasets.map((dataset): Demand => ({
      what: `that lists the data set ${dataset} in ASSAY_DATASETS`,
      met: (runner) => runner.datasets.includes(dataset),
    })),
    gpu.gpus > 0 && {
      what: `with ${describeGpuNeed(gpu)}`,
      met: ({ gpus, scheduler }) =>
        scheduler ? kindsFor(scheduler.gpus, gpu).length > 0 : chooseGpus(gpus, gpu) !== null,
    },
  ];
  return demands.filter((demand) => demand !== false);
}

/** Whether it could take the run, were it idle. */
export const canServe = (runner: Abilities, needs: Needs) =>
  needs.impossible === null && demandsOf(needs).every(({ met }) => met(runner));

/** For a run that none of the runners which take work can serve. */
export function whyUnserved(needs: Needs, taking: Abilities[], draining: Abilities[]): string {
  if (needs.impossible) return needs.impossible;
  if (draining.some((runner) => canServe(runner, needs)))
    return "The only runners that could take it are being drained. Queued runs start when one takes work again.";
  const online = [...taking, ...draining];
  const demands = demandsOf(needs);
  const byNone = demands.filter(({ met }) => !online.some(met));
  const lacking = byNone.length > 0 ? byNone : demands.filter(({ met }) => !online.every(met));
  const which = online.length === 0 ? "" : `${lacking.map(({ what }) => what).join(" and ")} `;
  return `No runner ${which}is online. Queued runs start when one is.`;
}
