import type { Command } from "commander";
import { counted } from "@/lib/contracts/amounts";
import { parseSlug } from "../arguments";
import { connectWithToken } from "../portal/connect";
import { submissionUrl, submissionArgument, type Located } from "../submissions/locate";
import { describeSubmission } from "../submissions/report";
import { waitForEnd } from "../submissions/wait";
import { describeWait } from "../submissions/wording";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, print, printJson, printResult } from "../terminal/output";

interface Options extends JsonOption {
  track?: string;
  wait?: boolean;
}

export function addExtend(program: Command): void {
  program
    .command("extend")
    .summary("Give a finished submission more time and money")
    .description(
      "Let every run of a finished submission's entry go on from its workspace, with more time and money. " +
        "The results make a new entry on a track of its own, and the first entry stays as it is.",
    )
    .addArgument(submissionArgument())
    .option("--track <slug>", "the track to go on to, if several extend the submission's", parseSlug)
    .option("--wait", "show progress until every run has ended, then the results")
    .addOption(jsonOption())
    .addHelpText("after", examples('assay extend "$ID" --wait'))
    .action(extend);
}

async function extend({ id, portalUrl }: Located, { track, wait, json }: Options) {
  const portal = await connectWithToken(portalUrl);
  const made = await portal.api("POST /submissions/{id}/extend", { params: { id }, query: { track } });
  const receipt = [
    `Extended ${made.entry.name} on the track ${made.track.slug}: ${counted(made.runs.length, "run")}.`,
    submissionUrl(portal, made.id),
  ];
  made.notices.forEach(notice);
  if (!wait) {
    describeWait(made).forEach(notice);
    return printResult(json, made, receipt);
  }

  receipt.forEach(notice);
  const ended = await waitForEnd(portal, made);
  notice("");
  await (json
    ? printJson({ ...ended, notices: made.notices })
    : print(await describeSubmission(portal, ended)));
}
