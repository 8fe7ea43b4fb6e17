import { spawnSync } from "node:child_process";
import { chmodSync, chownSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import { ok } from "@/lib/services/testing/caller";
import { A10G, report } from "@/runner/gpus/testing/reports";
import { ROOT, scratchFolder, spawnProgram } from "../../support/portal";
import { eventually } from "./slurm";

const NOBODY = 65534;
const ASSAY = [process.execPath, path.join(ROOT, "bin", "assay.mjs")];
const AS_NOBODY = ["/usr/bin/setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"];

export const GPUS = [A10G, { ...A10G, uuid: "GPU-00000000-0000-4000-8000-000000000001", minor: "1" }];

/** Clusters run jobs as an ordinary user, and so do these tests wherever one can read the checkout. */
const asUser = () => spawnSync(AS_NOBODY[0], [...AS_NOBODY.slice(1), ...ASSAY, "--version"]).status === 0;
let unprivileged;

/** The built `assay runner`, registered and giving its work to this Slurm. Agents can wait for `open` with `gate`. */
export async function slurmRunner(portal, slurm) {
  unprivileged ??= asUser();
  const dir = scratchFolder();
  chmodSync(dir, 0o755);
  const [data, shared, scratch, shown] = ["data", "it's shared", "scratch", "shown"].map((name) => {
    mkdirSync(path.join(dir, name));
    if (unprivileged) chownSync(path.join(dir, name), NOBODY, NOBODY);
    return path.join(dir, name);
  });
  writeFileSync(`${shown}/report`, report("550", ...GPUS));
  const driver = `#!/bin/sh\n[ "$1" = -q ] && exec cat ${shown}/report\necho "GPU 0: (UUID: $CUDA_VISIBLE_DEVICES)"\n`;
  writeFileSync(`${shown}/nvidia-smi`, driver, { mode: 0o755 });
  writeFileSync(`${dir}/prelude`, `PATH=${shown}:$PATH\n`);

  const { id, secret } = await ok(portal.maintainer.post("/runners", { name: path.basename(dir) }));
  const env = {
    ...slurm.env,
    HOME: data,
    ASSAY_URL: portal.url,
    ASSAY_RUNNER_ID: id,
    ASSAY_RUNNER_SECRET: secret,
    ASSAY_RUNNER_POLL: "true",
    ASSAY_DATA_DIR: data,
    ASSAY_SANDBOX: "bubblewrap",
    ASSAY_SANDBOX_FOLDERS: shown,
    ASSAY_SCHEDULER: "slurm",
    ASSAY_SCHEDULER_POLL_SEC: "1",
    ASSAY_JOB_DIR: shared,
    ASSAY_JOB_SCRATCH: scratch,
    ASSAY_JOB_PRELUDE: `${dir}/prelude`,
  };
  function spawnAssay(words, more) {
    const [command, ...args] = [...(unprivileged ? AS_NOBODY : []), ...ASSAY, ...words];
    return spawnProgram(command, args, { env: { ...env, ...more }, cwd: dir });
  }
  let program;
  onTestFinished(async () => {
    await program?.kill("SIGKILL");
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  });
  const filesIn = (folder) => readdirSync(folder, { recursive: true }).filter((name) => name.includes("/"));
  const runner = {
    ...{ secret, dir, shared },
    prelude: env.ASSAY_JOB_PRELUDE,
    gate: `until [ -e ${shown}/open ]; do sleep 0.2; done`,
    open: () => writeFileSync(`${shown}/open`, ""),
    launch: (more = {}) => (program = spawnAssay(["runner"], more)),
    /** Its findings, by the name of each check. */
    async doctor(more = {}) {
      const { status, stdout } = await spawnAssay(["doctor", "--json"], more).done;
      return { status, ...Object.fromEntries(JSON.parse(stdout).findings.map((each) => [each.check, each])) };
    },
    async start(more = {}) {
      await runner.launch(more).waitForOutput(/Scheduler: slurm/);
      return runner;
    },
    kill: (signal) => program.kill(signal),
    /** It forgets an attempt only when Slurm has no live job for it. */
    idle: () =>
      eventually(() => readdirSync(shared).every((own) => readdirSync(path.join(shared, own)).length === 0)),
    leftOnNodes: () => filesIn(scratch).filter((name) => name.includes("/runner")),
  };
  return runner;
}
