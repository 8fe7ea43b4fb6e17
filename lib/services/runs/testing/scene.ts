import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { freezeWorkspace } from "@/lib/formats/bundle";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { ok } from "../../testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "../../testing/fixtures";
import { scriptedRunner } from "../../testing/scripted-runner";

/** A file is its content, or `{ link }`, or `{ script }` if it is executable. */
export function folderOf(files) {
  const dir = tempDir();
  for (const [name, file] of Object.entries(files)) {
    const at = path.join(dir, name);
    mkdirSync(path.dirname(at), { recursive: true });
    if (typeof file === "object" && "link" in file) symlinkSync(file.link, at);
    else writeFileSync(at, file.script ?? file);
    if (file.script) chmodSync(at, 0o755);
  }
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
export async function begin(portal, { task = taskFiles(), track = TRACK, manifest = {} } = {}) {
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
  const request = await runner.nextRequest();
  await ok(runner.start(request));
  const at = (part = "", query = {}) => `/runs/${request.run}${part}?${new URLSearchParams(query)}`;
  const upload = (kind, { hash, archive }, query = {}) =>
    ok(
      runner.request(
        "PUT",
        `/runner/attempts/${request.attempt}/${kind}?${new URLSearchParams({ hash, ...query })}`,
        archive,
      ),
    );
  let sequence = 0;
  return {
    ...{ runner, lab, request, at, upload },
    read: (...where) => lab.read(at(...where)),
    send: (type, data) => ok(runner.send(type, request, data)),
    log: (source, text) => ok(runner.send("run.log", request, { sequence: sequence++, source, text })),
    save: async (kind, files, query) => upload(kind, await frozen(folderOf(files)), query),
  };
}

export const numbers = (count, word) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join("");
