import { pino } from "pino";
import { onTestFinished } from "vitest";
import { HELLO_INTERVAL_SEC } from "@/lib/contracts/hello";
import { runnerSettings } from "@/lib/env";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { startRunner } from "@/runner";
import { systemClock } from "@/runner/clock";
import { ok } from "./caller";

/**
 * Registers a real runner with bubblewrap, and starts it in this process on the portal's time. `hurry` divides
 * each wait on its clock, but those between hellos and heartbeats, which would swamp the portal.
 * `restart` stops it and starts it again on the same folder.
 */
export async function realRunner(portal, variables = {}, { name = "real", hurry = 1 } = {}) {
  const { id, secret } = await ok(portal.maintainer.post("/runners", { name }));
  const settings = runnerSettings({
    ASSAY_URL: portal.url,
    ASSAY_RUNNER_ID: id,
    ASSAY_RUNNER_SECRET: secret,
    ASSAY_DATA_DIR: tempDir(),
    ASSAY_SANDBOX: "bubblewrap",
    ASSAY_GPUS: "none",
    ...variables,
  });
  const clock = {
    now: portal.ctx.clock.now,
    sleep: (ms, signal) => systemClock.sleep(ms === HELLO_INTERVAL_SEC * 1000 ? ms : ms / hurry, signal),
  };
  const start = () => startRunner(settings, { clock, log: pino({ level: "silent" }) });
  let runner = await start();
  onTestFinished(() => runner.close());
  return {
    id,
    secret,
    dataDir: settings.dataDir,
    drain: () => runner.drain(),
    close: () => runner.close(),
    async restart() {
      await runner.close();
      runner = await start();
    },
  };
}
