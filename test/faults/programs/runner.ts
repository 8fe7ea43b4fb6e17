import { setImmediate } from "node:timers/promises";
import { runnerSettings } from "@/lib/env";
import { startRunner } from "@/runner";
import { clock, serveTrial } from "./in-trial";

const runner = await startRunner(runnerSettings(), { clock });

serveTrial(runner.url, {
  async tick(now) {
    clock.set(now);
    await setImmediate();
  },
  close: () => runner.close(),
});
