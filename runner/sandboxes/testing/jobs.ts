import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, vi } from "vitest";
import { handOver } from "../../files/owner";
import { removeTree } from "../../files/remove";
import { importImage } from "../../testing/image";
import { chooseSandbox } from "../choose";
import { runJob } from "../run-job";

const LIMITS = { timeSec: 120, cpus: 2, memoryMb: 512, diskMb: 64, files: 1000, processes: 64 };

/** Opens a real sandbox for a file's tests. `start` runs a command in it, with /app as its working folder. */
export function useSandbox(name) {
  const dir = realpathSync(mkdtempSync(path.join(tmpdir(), "assay-jobs-")));
  let image;
  const shared = {
    dir,
    sandbox: null,
    async start(command, { limits, ...job } = {}, hooks = {}) {
      const own = mkdtempSync(path.join(dir, "job-"));
      const app = path.join(own, "app");
      mkdirSync(app);
      await handOver(app, shared.sandbox.owner);
      const started = { app, output: "" };
      started.ended = runJob(
        shared.sandbox,
        {
          ...{ command, cwd: "/app", variables: {}, pathVariables: {}, image: null },
          mounts: [{ source: app, target: "/app", writable: true }],
          limits: { ...LIMITS, ...limits },
          scratch: path.join(own, "scratch"),
          ...job,
        },
        {
          signal: new AbortController().signal,
          onOutput: (chunk) => void (started.output += chunk),
          ...hooks,
        },
      );
      return started;
    },
    async run(...given) {
      const started = await shared.start(...given);
      return { ...(await started.ended), output: started.output };
    },
  };
  beforeAll(async () => {
    image = name === "podman" ? importImage() : null;
    for (const pair of Object.entries(image?.variables ?? {})) vi.stubEnv(...pair);
    const settings = {
      ...{ tag: path.basename(dir), unprivileged: { uid: 60999, gid: 60999 } },
      ...{
        image: image?.variables.ASSAY_SANDBOX_IMAGE ?? null,
        folders: [path.join(dir, "shown")],
        hidden: [],
      },
    };
    mkdirSync(settings.folders[0]);
    const { sandbox, advice } = await chooseSandbox(name, settings, path.join(dir, "probe"));
    if (!sandbox) throw new Error(advice);
    shared.sandbox = sandbox;
  });
  afterAll(async () => {
    await shared.sandbox?.close();
    image?.remove();
    vi.unstubAllEnvs();
    await removeTree(dir);
  });
  return shared;
}
