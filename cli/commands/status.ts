import type { Command } from "commander";
import { connect } from "../portal/connect";
import { submissionArgument, type Located } from "../submissions/locate";
import { describeSubmission } from "../submissions/report";
import { waitForEnd } from "../submissions/wait";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { print, printJson } from "../terminal/output";

export function addStatus(program: Command): void {
  program
    .command("status")
    .description("Show a submission's runs, and its entry's score and rank")
    .addArgument(submissionArgument())
    .option("--wait", "show progress until every run has ended")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples('assay status "$ID" --wait', `assay status "$ID" --json | jq '.runs[].score'`),
    )
    .action(async ({ id, portalUrl }: Located, { wait, json }: JsonOption & { wait?: boolean }) => {
      const portal = await connect(portalUrl);
      const found = await portal.api("GET /submissions/{id}", { params: { id } });
      const submission = wait ? await waitForEnd(portal, found) : found;
      await (json ? printJson(submission) : print(await describeSubmission(portal, submission)));
    });
}
