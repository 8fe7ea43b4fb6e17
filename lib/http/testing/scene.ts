import { ok } from "@/lib/services/testing/caller";
import { addBenchmark, agentArchive } from "@/lib/services/testing/fixtures";
import { scriptedRunner } from "@/lib/services/testing/scripted-runner";

/** Lab A with one public and one private result, and everyone who might ask about them. */
export async function scene(portal) {
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean" });
  const runner = await scriptedRunner(portal);
  const owner = await portal.lab("a");
  const member = await portal.join(owner, "a", "member@a.test");
  const bystander = await portal.join(owner, "a", "bystander@a.test");
  const token = await ok(owner.post("/labs/a/tokens", { name: "ci" }));
  const open = await ok(owner.submit(agentArchive("open")));
  const hidden = await ok(owner.submit(agentArchive("hidden"), { private: "true" }));
  await runner.complete(0.5, 0.5);
  const callers = {
    visitor: portal.visitor,
    outsider: await portal.lab("b"),
    member,
    token: portal.withToken(token.token),
    owner,
    maintainer: portal.maintainer,
  };
  const snapshot = await ok(owner.post("/benchmarks/bench/snapshots", {}));
  return { portal, callers, runner, bystander, token, open, hidden, snapshot };
}
