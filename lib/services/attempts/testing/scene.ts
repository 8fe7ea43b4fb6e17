import { beforeEach } from "vitest";
import { sha256 } from "@/lib/formats/signature";
import { ok } from "../../testing/caller";
import { addBenchmark, agentArchive } from "../../testing/fixtures";
import { scriptedRunner } from "../../testing/scripted-runner";
import { until } from "../../testing/until";

export async function saveWorkspace(runner, request) {
  const archive = agentArchive("left behind");
  await ok(runner.upload(request, "workspace", archive, { hash: sha256("content") }));
  return archive;
}

/** Each test has the lab "a", and a benchmark of one run. */
export function useAttempts(portal) {
  const lab = {};
  beforeEach(async () => {
    await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean" });
    Object.assign(lab, await portal.lab("a"));
  });

  const runOf = ({ run }) => lab.read(`/runs/${run}`);
  const board = async (slug = "bench") =>
    (await portal.visitor.read(`/benchmarks/${slug}/leaderboard`)).entries;

  async function offered(options) {
    const runner = await scriptedRunner(portal, options);
    await ok(lab.submit());
    const request = await runner.nextRequest();
    await until(async () => (await runOf(request)).attempts[0].state === "accepted");
    return { runner, request };
  }

  async function started() {
    const runner = await scriptedRunner(portal);
    const submission = await ok(lab.submit());
    const request = await runner.begin();
    return { runner, submission, request };
  }

  return { lab, runOf, board, offered, started };
}
