import { stringify } from "smol-toml";
import { benchmarkManifestSchema } from "@/lib/contracts/benchmark";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { freezeUpload } from "@/lib/formats/bundle";
import { chunked, tarGz } from "@/lib/formats/bundle/testing/archives";
import { installBenchmark } from "./install";

export const agentFiles = (name = "probe", script = "true", manifest = {}) => ({
  "agent.toml": stringify({ name, command: "sh run.sh", ...manifest }),
  "run.sh": script,
});
export const agentArchive = (...given) => tarGz(agentFiles(...given));

/** One sub-task, whose value is the number that the agent leaves in `answer`. By default, score = value. */
export function taskFiles({ metric = {}, assay = {}, instruction = "Write a number to `answer`." } = {}) {
  const subtasks = [
    { slug: "main", primary: true, metrics: [{ slug: "value", baseline: 0.5, reference: 1, ...metric }] },
  ];
  return {
    "task.toml": stringify({ metadata: { assay: { isolation: "outputs", subtasks, ...assay } } }),
    "instruction.md": instruction,
    "environment/answer": "",
    "tests/test.sh": 'cat "$ASSAY_WORKSPACE/answer" > "$ASSAY_VERIFIER_LOGS/reward.txt"',
  };
}

export const TRACK = { slug: "small", name: "Small", time_sec: 600, cpus: 1, memory_mb: 512, disk_mb: 64 };

export function freeze(ctx, files, manifest) {
  return freezeUpload(chunked(tarGz(files)), {
    scratchDir: ctx.blobs.scratchDir,
    limits: TASK_LIMITS,
    manifest,
  });
}

/** Returns the tasks' content hashes. */
export async function addBenchmark(ctx, { slug = "bench", tasks = { only: taskFiles() }, ...settings } = {}) {
  const manifest = benchmarkManifestSchema.parse({
    name: "Bench",
    summary: "",
    normalization: "ratio",
    tracks: [TRACK],
    ...settings,
  });
  const frozen = [];
  try {
    for (const [slug, files] of Object.entries(tasks))
      frozen.push({ slug, bundle: await freeze(ctx, files, "task.toml") });
    await installBenchmark(ctx, { slug, manifest, tasks: frozen });
    return frozen.map(({ bundle }) => bundle.hash);
  } finally {
    for (const { bundle } of frozen) await bundle.dispose();
  }
}
