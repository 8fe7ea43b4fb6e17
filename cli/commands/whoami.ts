import type { Command } from "commander";
import { connectWithToken } from "../portal/connect";
import { describeIdentity, whoIsSignedIn } from "../portal/identity";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { printResult } from "../terminal/output";

export function addWhoami(program: Command): void {
  program
    .command("whoami")
    .description("Show which portal commands talk to, and as whom")
    .addOption(jsonOption())
    .addHelpText("after", examples("assay whoami", "assay whoami --json | jq '.labs[].slug'"))
    .action(async ({ json }: JsonOption) => {
      const portal = await connectWithToken();
      const identity = await whoIsSignedIn(portal);
      await printResult(json, identity, [
        describeIdentity(identity),
        `The token comes from ${portal.tokenSource}.`,
      ]);
    });
}
