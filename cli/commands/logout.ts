import type { Command } from "commander";
import { clientSettings } from "@/lib/env";
import { removeLogin } from "../portal/saved-login";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, printResult } from "../terminal/output";

export function addLogout(program: Command): void {
  program
    .command("logout")
    .description("Remove the saved login")
    .addOption(jsonOption())
    .addHelpText("after", examples("assay logout"))
    .action(async ({ json }: JsonOption) => {
      const { loginFile, token } = clientSettings();
      const removed = await removeLogin(loginFile);
      await printResult(json, { removed }, [
        removed
          ? "The saved login is removed. Its token stays valid until you revoke it on your lab's page."
          : "No login was saved.",
      ]);
      if (token) notice("ASSAY_TOKEN is still set, and commands go on using it.");
    });
}
