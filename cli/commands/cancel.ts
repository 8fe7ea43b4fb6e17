import type { Command } from "commander";
import { connectWithToken } from "../portal/connect";
import { submissionArgument, type Located } from "../submissions/locate";
import { describeSubmission } from "../submissions/report";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, print, printJson } from "../terminal/output";

export function addCancel(program: Command): void {
  program
    .command("cancel")
    .summary("Cancel what is left of a submission")
    .description("Cancel what is left of a submission. Runs that have begun count as failed.")
    .addArgument(submissionArgument())
    .addOption(jsonOption())
    .addHelpText("after", examples('assay cancel "$ID"'))
    .action(async ({ id, portalUrl }: Located, { json }: JsonOption) => {
      const portal = await connectWithToken(portalUrl);
      const submission = await portal.api("POST /submissions/{id}/cancel", { params: { id } });
      if (submission.status === "finished") notice("It had already finished, so nothing was cancelled.");
      await (json ? printJson(submission) : print(await describeSubmission(portal, submission)));
    });
}
