import type { Command } from "commander";
import { runnerSettings } from "@/lib/env";
import { runUntilStopped } from "../until-stopped";

export function addRunner(program: Command): void {
  program
    .command("runner")
    .description("Run agents for a portal. Needs ASSAY_URL, ASSAY_RUNNER_ID and ASSAY_RUNNER_SECRET")
    .addHelpText(
      "after",
      "\nSIGUSR2 lets its runs end and then stops it. SIGTERM saves them and hands them back.",
    )
    .action(async () => {
      const settings = runnerSettings();
      const { startRunner } = await import("@/runner");
      const runner = await startRunner(settings);
      const where = runner.url === null ? "fetches its work" : `listens at ${runner.url}`;
      console.log(`The runner for ${settings.portalUrl} ${where}. Sandbox: ${runner.sandbox}.`);
      process.on("SIGUSR2", () => {
        console.error("Draining: the runner takes no more work, and exits when its runs have ended.");
        void runner.drain().then(() => process.kill(process.pid, "SIGTERM"));
      });
      await runUntilStopped(() => runner.close());
    });
}
