import { gradingNotes } from "@/lib/boards/grading";
import { ApiError } from "@/lib/client/api";
import { counted } from "@/lib/contracts/amounts";
import type { EntryView } from "@/lib/contracts/api/boards";
import type { SubmissionView } from "@/lib/contracts/api/submissions";
import type { Portal } from "../portal/connect";
import { whileFollowing } from "../portal/retry";
import { table } from "../terminal/table";
import { submissionUrl } from "./locate";
import { describeOutcome, describeWait, plainScore, runLabel, tally, type SubmissionRun } from "./wording";

const RUNS_NAMED = 3;

export async function describeSubmission(portal: Portal, submission: SubmissionView): Promise<string[]> {
  const { entry, benchmark, status, runs } = submission;
  const sections = [
    [`${entry.name} on ${benchmark.name}: ${status} (${tally(runs)})`, submissionUrl(portal, submission.id)],
    [...grid(submission), ...gradingNotes(submission)],
    [...describeWait(submission), ...details(runs)],
    await standing(portal, submission),
    extensions(portal, submission),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}

function extensions(portal: Portal, { id, extends: earlier, extendedBy, extendableTo }: SubmissionView) {
  return [
    ...earlier.map((other) => `It goes on from ${submissionUrl(portal, other.id)}`),
    ...extendedBy.map((other) => `Extended on ${other.track.slug}: ${submissionUrl(portal, other.id)}`),
    ...extendableTo.map(({ slug }) => `For more time and money: assay extend ${id} --track ${slug}`),
  ];
}

function grid({ tasks, runs }: SubmissionView): string[] {
  const numbers = [...new Set(runs.map(({ number }) => number))].sort((a, b) => a - b);
  const cell = (task: string, number: number) => {
    const run = runs.find((run) => run.task === task && run.number === number);
    return run ? describeOutcome(run) : "";
  };
  return table([
    ["Task", ...numbers.map((number) => `Run ${number}`), "Baseline", "Reference"],
    ...tasks.map(({ task, baselineScore, referenceScore }) => [
      task,
      ...numbers.map((number) => cell(task, number)),
      plainScore(baselineScore),
      plainScore(referenceScore),
    ]),
  ]);
}

/** One line for each reason, since an agent that fails once often fails every time in the same way. */
function details(runs: SubmissionRun[]): string[] {
  return [...new Set(runs.map(({ detail }) => detail))].flatMap((detail) => {
    if (detail === null) return [];
    const alike = runs.filter((run) => run.detail === detail);
    return [
      `${alike.length > RUNS_NAMED ? `${alike.length} runs` : alike.map(runLabel).join(", ")}: ${detail}`,
    ];
  });
}

async function standing(portal: Portal, submission: SubmissionView): Promise<string[]> {
  if (submission.smoke) return ["A smoke run is never ranked."];
  if (submission.finishedAt === null) return [];
  const entry = await readEntry(portal, submission);
  if (!entry) return [];

  const { score, low, high, intervalNote, rank, rankRange, unranked, runs, sandboxed } = entry.row;
  const { stat, interval } = entry.board;
  const bounds =
    low === null || high === null
      ? "none"
      : `${plainScore(low)} to ${plainScore(high)} (${Math.round(interval.level * 100)}%)`;
  const range = rankRange && rankRange[0] !== rankRange[1] ? ` (could be ${rankRange.join(" to ")})` : "";
  return table([
    [
      "Score",
      score === null ? "none" : `${plainScore(score)} (${stat}, from the entry's ${counted(runs, "run")})`,
    ],
    ["Interval", intervalNote ? `${bounds}. ${intervalNote}` : bounds],
    ["Rank", rank === null ? `none. ${unranked ?? ""}` : `${rank}${range}`],
    ["Entry", `${portal.url}/entries/${entry.id}${sandboxed ? "" : " (unsandboxed)"}`],
  ]);
}

async function readEntry({ api }: Portal, { entry, track }: SubmissionView): Promise<EntryView | null> {
  try {
    return await whileFollowing(() =>
      api("GET /entries/{id}", { params: { id: entry.id }, query: { track: track.slug } }),
    );
  } catch (error) {
    // An entry has no row if all its runs were cancelled while queued.
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}
