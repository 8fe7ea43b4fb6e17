import { chmodSync, readFileSync } from "node:fs";
import path from "node:path";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { freezeWorkspace } from "@/lib/formats/bundle";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { ok } from "../../testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "../../testing/fixtures";
import { scriptedRunner } from "../../testing/scripted-runner";

/** Like `folderOf`, where a file may also be `{ script }`, which is executable. */
export function workspaceOf(files) {
  const entries = Object.entries(files);
  const dir = folderOf(Object.fromEntries(entries.map(([name, file]) => [name, file.script ?? file])));
  for (const [name, { script }] of entries) if (script) chmodSync(path.join(dir, name), 0o755);
  return dir;
}

export async function frozen(dir) {
  const { hash, archivePath } = await freezeWorkspace(dir, {
    scratchDir: tempDir(),
    limits: WORKSPACE_LIMITS,
  });
  return { hash, archive: readFileSync(archivePath) };
}

/** One run, which its runner has started. */
export async function runScene(portal, { task = taskFiles(), track = TRACK, manifest = {} } = {}) {
  await addBenchmark(portal.ctx, {
    runs_per_task: 1,
    default_stat: "mean",
    tasks: { only: task },
    tracks: [track],
  });
  const runner = await scriptedRunner(portal);
  await ok(runner.hello({ protocol: 2, providers: ["local"] }));
  const lab = await portal.lab("a");
  await ok(lab.submit(agentArchive("probe", "true", manifest)));
  const request = await runner.begin();
  const at = (part = "", query = {}) => `/runs/${request.run}${part}?${new URLSearchParams(query)}`;
  const upload = (kind, { hash, archive }, query = {}) =>
    ok(runner.upload(request, kind, archive, { hash, ...query }));
  let sequence = 0;
  return {
    ...{ runner, lab, request, at, upload },
    read: (...where) => lab.read(at(...where)),
    send: (type, data) => ok(runner.send(type, request, data)),
    log: (source, text) => ok(runner.send("run.log", request, { sequence: sequence++, source, text })),
    save: async (kind, files, query) => upload(kind, await frozen(workspaceOf(files)), query),
  };
}

export const numbers = (count, word) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join("");
