import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { ok } from "../../testing/caller";
import { addBenchmark, agentArchive, freeze, taskFiles } from "../../testing/fixtures";
import { scriptedRunner } from "../../testing/scripted-runner";

export const LAB_KEY = "sk-not-a-real-key-0123456789";
export const ODD_TEXT = 'tab\t "quoted" \\n back\\slash\r\n\u2028 naïve 雪 🧪 $1 \\u0000\n';

/** A board of three entries with a snapshot, a run with a log and files, a secret, and a run in flight. */
export async function fillPortal(portal) {
  // These names sort one way by their bytes, and another in English.
  const tasks = { "a-z": taskFiles(), ab: taskFiles({ instruction: "Another." }) };
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean", tasks });
  const runner = await scriptedRunner(portal);
  await ok(runner.hello({ protocol: 2 }));
  const lab = await portal.lab("a");
  await ok(lab.put("/labs/a/secrets/KEY", { value: LAB_KEY }));

  await ok(lab.submit(agentArchive("beta")));
  const done = await runner.begin();
  await ok(runner.send("run.log", done, { sequence: 0, source: "agent", text: ODD_TEXT }));
  const left = await freeze(portal.ctx, { answer: "0.3\n" }, "answer");
  await ok(runner.upload(done, "workspace", readFileSync(left.archivePath), { hash: left.hash }));
  await left.dispose();
  await runner.end(done, 0.1 + 0.2);
  await runner.complete(0.9);
  for (const name of ["Gamma", "alpha"]) {
    await ok(lab.submit(agentArchive(name)));
    await runner.complete(1 / 3, null);
  }
  const snapshot = await ok(lab.post("/benchmarks/bench/snapshots", {}));

  await ok(lab.submit(agentArchive("under way")));
  await runner.complete(0.5);
  const flying = await runner.begin();
  await ok(runner.upload(flying, "checkpoint", "half done", { usedSec: 100 }));
  return { runner, lab, done, flying, snapshot };
}

/** The very bytes that a portal serves of that scene. */
export async function served({ url }, { lab, done, snapshot }) {
  const replies = {};
  for (const path of [
    ...["", "?stat=best@1", ".csv", ".tex"].map((end) => `/benchmarks/bench/leaderboard${end}`),
    ...["", "/download"].map((end) => `/snapshots/${snapshot.id}${end}`),
    ...["/logs/download", "/files/download?path=answer", "/files/archive"].map(
      (end) => `/runs/${done.run}${end}`,
    ),
  ]) {
    const reply = await fetch(`${url}/api/v1${path}`, { headers: lab.headers });
    replies[path] = Buffer.from(await reply.arrayBuffer()).toString("latin1");
    expect(reply.status, `${path}: ${replies[path]}`).toBe(200);
  }
  return replies;
}
