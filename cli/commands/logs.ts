import type { Command } from "commander";
import type { LogPage } from "@/lib/contracts/api/runs";
import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { Refusal } from "@/lib/contracts/errors";
import { quote } from "@/lib/formats/wording";
import { connectWithToken } from "../portal/connect";
import { submissionArgument, type Located } from "../submissions/locate";
import { LogLines } from "../submissions/log-lines";
import { fetchLogs, type RunLogPage } from "../submissions/read-logs";
import { runLabel, type SubmissionRun } from "../submissions/wording";
import { examples, jsonOption, type JsonOption } from "../terminal/help";
import { notice, print, printJson } from "../terminal/output";

interface Options extends JsonOption {
  follow?: boolean;
  task?: string;
  run?: string;
}

export function addLogs(program: Command): void {
  program
    .command("logs")
    .description("Print the logs of a submission's runs")
    .addArgument(submissionArgument())
    .option("-f, --follow", "keep printing until the runs have ended")
    .option("--task <slug>", "only this task's runs")
    .option("--run <number>", "only the runs with this number, or the run with this id")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples('assay logs "$ID" --follow', 'assay logs "$ID" --task forecasting --run 2'),
    )
    .action(async ({ id, portalUrl }: Located, options: Options) => {
      const portal = await connectWithToken(portalUrl);
      const submission = await portal.api("GET /submissions/{id}", { params: { id } });
      if (!submission.canManage) {
        throw new Refusal(
          "forbidden",
          `Only ${submission.lab.name} can read these logs. Use a token of that lab.`,
        );
      }
      const runs = chooseRuns(submission, options);
      if (options.follow && submission.waiting !== null) notice(submission.waiting);
      const pages = fetchLogs(portal, id, runs, options.follow ?? false);
      if (options.json) await printJson({ id, runs: await gather(pages) });
      else await printLines(pages);
    });
}

function chooseRuns({ runs }: SubmissionView, { task, run }: Options): SubmissionRun[] {
  const choices = (values: (string | number)[]) => [...new Set(values)].join(", ");
  const ofTask = runs.filter((each) => task === undefined || each.task === task);
  if (task !== undefined && ofTask.length === 0) {
    const tasks = choices(runs.map((each) => each.task));
    throw new Refusal("invalid", `This submission has no task ${quote(task)}. Choose from: ${tasks}.`);
  }
  const chosen = ofTask.filter(({ id, number }) => run === undefined || [id, String(number)].includes(run));
  if (run !== undefined && chosen.length === 0) {
    const numbers = choices(ofTask.map(({ number }) => number));
    throw new Refusal("invalid", `This submission has no run ${quote(run)}. Choose from: ${numbers}.`);
  }
  return chosen;
}

async function gather(pages: AsyncIterable<RunLogPage>) {
  const logs = new Map<
    string,
    Pick<SubmissionRun, "id" | "task" | "number"> & Pick<LogPage, "complete" | "chunks">
  >();
  for await (const { run, chunks, complete } of pages) {
    const { id, task, number } = run;
    logs.set(id, { id, task, number, complete, chunks: [...(logs.get(id)?.chunks ?? []), ...chunks] });
  }
  return [...logs.values()];
}

async function printLines(pages: AsyncIterable<RunLogPage>): Promise<void> {
  const open = new Map<string, LogLines>();
  for await (const { run, chunks, complete } of pages) {
    const lines = open.get(run.id) ?? new LogLines(runLabel(run));
    open.set(run.id, lines);
    for (const chunk of chunks) await print(lines.add(chunk));
    if (!complete) continue;
    await print(lines.flush());
    open.delete(run.id);
  }
  for (const lines of open.values()) await print(lines.flush());
  if (open.size > 0) notice("Some of these runs have not ended. Add --follow to keep reading.");
}
