import type { Command } from "commander";
import { stateOf, summarizeGpus } from "@/lib/contracts/runner-state";
import { connectWithToken } from "../portal/connect";
import { fetchRunners } from "../runners/find";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";
import { table } from "../terminal/table";

export function addRunnerList(program: Command): void {
  program
    .command("runner-list")
    .description("List the registered runners")
    .addOption(jsonOption())
    .addHelpText("after", examples("assay runner-list"))
    .action(async ({ json }: JsonOption) => {
      const runners = await fetchRunners(await connectWithToken());
      const rows = runners.map((runner) => [
        runner.name,
        stateOf(runner),
        runner.sandbox ?? "-",
        String(runner.slots),
        runner.lastSeenAt?.replace(/\.\d+/, "") ?? "never",
        runner.url ?? (runner.polls ? "polls" : "-"),
        String(runner.holds.length),
        summarizeGpus(runner) || "-",
        runner.providers.join(", ") || "-",
      ]);
      const header = [
        "Name",
        "State",
        "Sandbox",
        "Slots",
        "Last seen",
        "Address",
        "Runs",
        "GPUs",
        "Providers",
      ];
      await printResult(json, { items: runners }, rows.length > 0 ? table([header, ...rows]) : []);
      if (runners.length === 0) notice("There are no runners. Register one with `assay runner-add NAME`.");
      for (const { name, advice } of runners) if (advice) notice(`${name}: ${advice}`);
    });
}
