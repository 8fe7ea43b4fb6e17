import { stringify } from "smol-toml";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { ok } from "@/lib/services/testing/caller";
import { taskFiles, TRACK } from "@/lib/services/testing/fixtures";
import { maintainers } from "./statuses";

const manifest = stringify({ name: "Pushed", summary: "", normalization: "ratio", tracks: [TRACK] });

async function pushing(path, { callers }) {
  const { tasks } = await ok(callers.visitor.get("/benchmarks/bench"));
  return [path, { json: { manifest, tasks: tasks.map(({ slug, version }) => ({ slug, hash: version })) } }];
}

export const pushCases = [
  ["uploadTask", () => ["/task-uploads?task=only", { body: tarGz(taskFiles()) }], maintainers(201)],
  ["checkPush", (scene) => pushing("/benchmarks/pushed/push/check", scene), maintainers()],
  ["pushBenchmark", (scene) => pushing("/benchmarks/pushed/push", scene), maintainers()],
];
