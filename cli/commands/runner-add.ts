import type { Command } from "commander";
import { connectWithToken } from "../portal/connect";
import { printSettings } from "../runners/print-settings";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice } from "../terminal/output";

export function addRunnerAdd(program: Command): void {
  program
    .command("runner-add")
    .description("Register a runner and print its settings")
    .argument("<name>", "a name that no runner has had")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("(umask 077; assay runner-add gpu-1 > gpu-1.env)", "(set -a; . ./gpu-1.env; assay runner)"),
    )
    .action(async (name: string, { json }: JsonOption) => {
      const portal = await connectWithToken();
      const runner = await portal.api("POST /runners", { body: { name } });
      await printSettings(portal, runner, json);
      notice(
        `Registered ${runner.name}. Start \`assay runner\` with these settings; the secret is shown only once.`,
      );
      notice(
        "On another machine, also set ASSAY_RUNNER_PORT and ASSAY_RUNNER_URL, where the portal can call it, or else ASSAY_RUNNER_POLL=true.",
      );
    });
}
