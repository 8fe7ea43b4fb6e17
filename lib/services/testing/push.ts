import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { stringify } from "smol-toml";
import { createApi } from "@/lib/client/api";
import { pushCheckout } from "@/lib/client/push";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { ownPath } from "@/lib/server/root";
import { TRACK } from "./fixtures";

/** The benchmark.toml of a board by the mean of one run. */
export const manifestText = (settings = {}) =>
  stringify({
    name: "Bench",
    summary: "",
    normalization: "ratio",
    default_stat: "mean",
    runs_per_task: 1,
    tracks: [TRACK],
    ...settings,
  });

/** A benchmark's folder, named for its slug. `tasks` gives each task's files. */
export function benchmarkFolder(tasks, { slug = "bench", ...settings } = {}) {
  const files = Object.entries(tasks).flatMap(([task, files]) =>
    Object.entries(files).map(([name, text]) => [`${slug}/tasks/${task}/${name}`, text]),
  );
  const root = folderOf({ [`${slug}/benchmark.toml`]: manifestText(settings), ...Object.fromEntries(files) });
  return path.join(root, slug);
}

/** Does what `assay benchmark push` does, as the portal's maintainer. `options` are `PushOptions`. */
export async function pushFolder(portal, dir, { catalog = ownPath("catalog"), ...options } = {}) {
  const { token } = portal.maintainer;
  const scratch = mkdtempSync(path.join(tmpdir(), "assay-push-"));
  try {
    return await pushCheckout(
      createApi({ url: portal.url, token }),
      { dir, scratch, catalog },
      options,
      () => {},
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** One of examples/benchmarks, under its folder's name. */
export const pushSample = (portal, name, options = {}) =>
  pushFolder(portal, ownPath("examples", "benchmarks", name), options);
