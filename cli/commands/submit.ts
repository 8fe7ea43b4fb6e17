import { InvalidArgumentError, Option, type Command } from "commander";
import { counted } from "@/lib/contracts/amounts";
import type { NewSubmission } from "@/lib/contracts/api/submissions";
import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { parseSlug } from "../arguments";
import { connectWithToken, type Portal } from "../portal/connect";
import { describeCheck } from "../submissions/describe-check";
import { pageOf } from "../submissions/locate";
import { describeSubmission } from "../submissions/report";
import { sendSubmission } from "../submissions/send";
import { waitForEnd } from "../submissions/wait";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, print, printJson, printResult } from "../terminal/output";

interface Options extends JsonOption, Partial<SubmitOptions> {
  benchmark: string;
  wait?: boolean;
  dryRun?: boolean;
  idempotencyKey?: string;
}

export function addSubmit(program: Command): void {
  program
    .command("submit")
    .description("Submit an agent to a benchmark")
    .argument("<path>", "the folder that holds agent.toml, or a zip or tar.gz of it")
    .requiredOption("--benchmark <slug>", "the benchmark, such as starter", parseSlug)
    .option("--private", "keep the entry off the public board until your lab publishes it")
    .option("--smoke", "make one run on the first task, never ranked and seen only by your lab")
    .option("--wait", "show progress until every run has ended, then the results")
    .option("--lab <slug>", "the lab to submit for (default: the token's)", parseSlug)
    .option("--track <slug>", "the track, which sets the limits (default: the benchmark's first)", parseSlug)
    .addOption(new Option("--dry-run", "say what would be submitted, and store nothing").conflicts("wait"))
    .option("--idempotency-key <key>", "a repeat with this key gives the first submission again", parseKey)
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "assay submit ./my-agent --benchmark starter --smoke --wait",
        "assay submit agent.zip --benchmark starter --private",
        "assay submit . --benchmark starter --wait --json > result.json",
      ),
    )
    .action(submit);
}

async function submit(path: string, { wait, dryRun, idempotencyKey, json, ...query }: Options) {
  const { withArchive } = await import("../submissions/archive");
  const sent = await withArchive(path, async (archive) => {
    const portal = await connectWithToken();
    // A wrong address, token or benchmark should not cost an upload, or be taken for an outage and retried.
    await portal.api("GET /benchmarks/{slug}", { params: { slug: query.benchmark } });
    if (!dryRun)
      return { portal, submission: await sendSubmission(portal, { archive, query }, idempotencyKey) };

    const check = await portal.api("POST /submissions/check", { archive, query });
    check.notices.forEach(notice);
    await printResult(json, check, describeCheck(check, query.smoke ?? false));
    notice("This was a dry run: nothing was submitted.");
    return null;
  });
  if (sent) await report(sent.portal, sent.submission, { wait, json });
}

async function report(
  portal: Portal,
  submission: NewSubmission,
  { wait, json }: Pick<Options, "wait" | "json">,
) {
  const { id, entry, benchmark, runs, notices, waiting } = submission;
  const receipt = [
    `Submitted ${entry.name} to ${benchmark.name}: ${counted(runs.length, "run")}.`,
    pageOf(portal, id),
  ];
  notices.forEach(notice);
  if (!wait) {
    if (waiting !== null) notice(waiting);
    return printResult(json, submission, receipt);
  }

  receipt.forEach(notice);
  const ended = await waitForEnd(portal, submission);
  notice("");
  await (json ? printJson({ ...ended, notices }) : print(await describeSubmission(portal, ended)));
}

function parseKey(text: string): string {
  const key = text.trim();
  if (!/^[\x20-\x7e]{1,255}$/.test(key))
    throw new InvalidArgumentError("It must be 1 to 255 printable ASCII characters.");
  return key;
}
