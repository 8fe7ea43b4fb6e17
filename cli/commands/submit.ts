import { InvalidArgumentError, Option, type Command } from "commander";
import type { SentAgent } from "@/lib/client/api";
import { counted } from "@/lib/contracts/amounts";
import type { NewSubmission } from "@/lib/contracts/api/submissions";
import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { formatUtc } from "@/lib/contracts/format-time";
import { cutoffSchema } from "@/lib/contracts/ledger";
import { zonedTimeSchema } from "@/lib/contracts/zoned-time";
import { each, parseBy, parseSlug } from "../arguments";
import { connectWithToken, type Portal } from "../portal/connect";
import { describeDryRun } from "../submissions/describe-dry-run";
import { submissionUrl } from "../submissions/locate";
import { referenceOf, type AgentFlags } from "../submissions/reference";
import { describeSubmission } from "../submissions/report";
import { sendSubmission } from "../submissions/send";
import { waitForEnd } from "../submissions/wait";
import { describeWait } from "../submissions/wording";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, print, printJson, printResult } from "../terminal/output";

interface Options extends JsonOption, Partial<SubmitOptions>, AgentFlags {
  benchmark: string;
  wait?: boolean;
  dryRun?: boolean;
  idempotencyKey?: string;
}

export function addSubmit(program: Command): void {
  program
    .command("submit")
    .description("Submit an agent to a benchmark")
    .argument("[agent]", "the folder that holds agent.toml, a zip or tar.gz of it, or a git address")
    .requiredOption("--benchmark <slug>", "the benchmark, such as starter", parseSlug)
    .option(
      "--private",
      "keep the entry off the public board until your lab publishes it; your rows count it",
    )
    .option(
      "--embargo-until <time>",
      "keep it private until a time with its zone, then publish it",
      parseBy(zonedTimeSchema),
    )
    .option(
      "--training-cutoff <date>",
      "the model's, as a month or a day, such as 2025-03",
      parseBy(cutoffSchema),
    )
    .option("--smoke", "make one run on the first task, never ranked and seen only by your lab")
    .option("--wait", "show progress until every run has ended, then the results")
    .option("--lab <slug>", "the lab to submit for (default: the token's)", parseSlug)
    .option(
      "--track <slug>",
      "the track, which sets the limits (default: the first that suits the agent)",
      parseSlug,
    )
    .addOption(new Option("--dry-run", "say what would be submitted, and store nothing").conflicts("wait"))
    .option("--idempotency-key <key>", "a repeat with this key gives the first submission again", parseKey)
    .addOption(jsonOption())
    .optionsGroup("For an agent that is not uploaded:")
    .option("--ready <slug>", "a ready agent: researcher, mini-swe-agent, claude-code or codex")
    .option("--commit <hash>", "with a git address: the commit, in full")
    .option("--folder <path>", "with a git address: where agent.toml is (default: the top)")
    .option("--image <name@digest>", "the image that the agent runs in")
    .option("--command <command>", "with an image: what sh runs in it")
    .option("--name <name>", "the entry's name (default: the repository's or the image's)")
    .option("--model <provider/model>", "its model. The default track is then the first with a budget")
    .option("--key <secret>", "the stored secret with the model's key (default: PROVIDER_API_KEY)")
    .option("--no-key", "the model's provider needs none")
    .option("--also-model <provider/model>", "another model that it may call; may be repeated", each(String))
    .option("--secret <name>", "another stored secret that it needs; may be repeated", each(String))
    .option("--private-source", "for maintainers: allow a private git address or image")
    .addHelpText(
      "after",
      examples(
        "assay submit ./my-agent --benchmark starter --smoke --wait",
        "assay submit agent.zip --benchmark starter --private",
        "assay submit . --benchmark starter --wait --json > result.json",
        "assay submit --ready codex --model openai/gpt-5.5 --benchmark starter --dry-run",
        "assay submit https://github.com/my-lab/my-agent --commit $(git rev-parse HEAD) --benchmark starter",
      ),
    )
    .action(submit);
}

async function submit(place: string | undefined, options: Options) {
  const { wait, dryRun, idempotencyKey, json, ...rest } = options;
  const { benchmark, lab, track, smoke, ...others } = rest;
  const { private: hidden, privateSource, embargoUntil, trainingCutoff, ...flags } = others;
  const query = {
    benchmark,
    lab,
    track,
    smoke,
    private: hidden,
    privateSource,
    embargoUntil,
    trainingCutoff,
  };
  const sent = await withAgent(place, flags, async (agent) => {
    const portal = await connectWithToken();
    // A wrong address, token or benchmark should not cost an upload, or be taken for an outage and retried.
    await portal.api("GET /benchmarks/{slug}", { params: { slug: query.benchmark } });
    if (!dryRun)
      return { portal, submission: await sendSubmission(portal, { ...agent, query }, idempotencyKey) };

    const check = await portal.api("POST /submissions/check", { ...agent, query });
    check.notices.forEach(notice);
    await printResult(json, check, describeDryRun(check, query.smoke ?? false));
    notice("This was a dry run: nothing was submitted.");
    return null;
  });
  if (sent) await report(sent.portal, sent.submission, { wait, json });
}

async function withAgent<Result>(
  place: string | undefined,
  flags: AgentFlags,
  use: (agent: SentAgent) => Promise<Result>,
): Promise<Result> {
  const body = referenceOf(place, flags);
  if (body) return use({ body });
  const { withArchive } = await import("../submissions/archive");
  return withArchive(place ?? "", (archive) => use({ archive }));
}

async function report(
  portal: Portal,
  submission: NewSubmission,
  { wait, json }: Pick<Options, "wait" | "json">,
) {
  const { id, entry, benchmark, runs, notices } = submission;
  const receipt = [
    `Submitted ${entry.name} to ${benchmark.name}: ${counted(runs.length, "run")}.`,
    ...(entry.embargoUntil && !submission.smoke
      ? [`It is private until ${formatUtc(entry.embargoUntil)}.`]
      : []),
    submissionUrl(portal, id),
  ];
  notices.forEach(notice);
  if (!wait) {
    describeWait(submission).forEach(notice);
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
