import { PROTOCOL } from "@/lib/contracts/hello";
import { ok } from "../../testing/caller";
import { addBenchmark, agentArchive } from "../../testing/fixtures";
import { scriptedRunner } from "../../testing/scripted-runner";

/** A Best@3 board of one task, and lab A. `enter` submits an agent whose runs get these values, and null fails. */
export async function reviewScene(portal, settings = {}) {
  await addBenchmark(portal.ctx, settings);
  const runner = await scriptedRunner(portal);
  await ok(runner.hello({ protocol: PROTOCOL }));
  const lab = await portal.lab("a");
  async function enter(name, values, query = {}) {
    const { id, entry, runs } = await ok(lab.submit(agentArchive(name), query));
    const left = new Map(runs.map(({ id }, at) => [id, values[at]]));
    while (left.size > 0) {
      const request = await runner.begin();
      await runner.end(request, left.get(request.run));
      left.delete(request.run);
    }
    return { id, entry: entry.id, runs: runs.map(({ id }) => id) };
  }
  const row = async ({ entry }) =>
    (await portal.visitor.read("/benchmarks/bench/leaderboard")).entries.find(({ id }) => id === entry);
  return { runner, lab, enter, row };
}
