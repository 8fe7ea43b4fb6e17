import { type Command, Option } from "commander";
import { runnerSettings } from "@/lib/env";
import { unknownSettings } from "@/lib/env/unknown";
import { examples } from "../terminal/help";
import { notice } from "../terminal/output";
import { runUntilStopped } from "../until-stopped";

export function addRunner(program: Command): void {
  program
    .command("runner")
    .description("Run agents for a portal. Needs ASSAY_URL, ASSAY_RUNNER_ID and ASSAY_RUNNER_SECRET")
    .addOption(new Option("--job <folder>", "what a scheduler's job runs").hideHelp())
    .addHelpText(
      "after",
      "\nSIGUSR2 lets its runs end and then stops it. SIGTERM saves them and hands them back.\n" +
        "With ASSAY_SCHEDULER=slurm it gives each run to a Slurm job, which outlasts SIGTERM.",
    )
    .addHelpText("after", examples("(set -a; . ./gpu-1.env; assay runner)"))
    .action(async ({ job }: { job?: string }) => {
      if (job !== undefined) return beJob(job);
      for (const line of unknownSettings()) notice(line);
      const settings = runnerSettings();
      const { startRunner } = await import("@/runner");
      const runner = await startRunner(settings);
      const where = runner.url === null ? "fetches its work" : `listens at ${runner.url}`;
      const jobs = settings.scheduler ? ` Scheduler: ${settings.scheduler.name}.` : "";
      console.log(`The runner for ${settings.portalUrl} ${where}. Sandbox: ${runner.sandbox}.${jobs}`);
      process.on("SIGUSR2", () => {
        console.error("Draining: the runner takes no more work, and exits when its runs have ended.");
        void runner.drain().then(() => process.kill(process.pid, "SIGTERM"));
      });
      await runUntilStopped(() => runner.close());
    });
}

async function beJob(folder: string): Promise<void> {
  const evicted = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => evicted.abort());
  const { workInJob } = await import("@/runner/schedulers/in-job");
  await workInJob(folder, evicted.signal);
}
