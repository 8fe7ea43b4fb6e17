import { describeIssues } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { type Metric, type Subtask, subtaskSchema } from "@/lib/contracts/task";
import { badLine } from "../table/layout";
import { markdownAsTabs } from "../table/markdown";
import { formatCount, quote, quoteAll } from "../wording";
import { findHeader, TABLE } from "./header";
import { MetricFinder } from "./metrics";
import { readByMethod, readByMetric, type StatedMetric } from "./shapes";

const MAX_CHARS = 100_000;

export interface BaselineRow extends Pick<Metric, "baseline" | "reference" | "direction"> {
  subtask: string;
  metric: string;
  change: "added" | "changed" | "unchanged";
  before: Pick<Metric, "baseline" | "reference"> | null;
}

export interface BaselineTable {
  /** The task's, with the table's values in them. Nothing is removed. */
  subtasks: Subtask[];
  rows: BaselineRow[];
  notices: string[];
}

const nameOf = ({ subtask, metric }: StatedMetric) => `${subtask.slug}.${metric.slug}`;

function refuseFaults(stated: StatedMetric[]): void {
  if (stated.length === 0) throw new Refusal("invalid", `${TABLE} has a header, and no values under it.`);
  const lines = new Map<string, number>();
  for (const each of stated) {
    const earlier = lines.get(nameOf(each));
    if (earlier !== undefined)
      throw badLine(TABLE, each.line, `${quote(nameOf(each))} was given on line ${earlier} too. Keep one.`);
    lines.set(nameOf(each), each.line);
    const { error } = subtaskSchema.safeParse({ ...each.subtask, metrics: [each.metric] });
    if (error) throw badLine(TABLE, each.line, `${describeIssues(error).replaceAll("metrics.0.", "")}.`);
  }
}

function rowOf({ subtask, metric }: StatedMetric, current: readonly Subtask[]): BaselineRow {
  const { baseline, reference, direction } = metric;
  const parent = current.find(({ slug }) => slug === subtask.slug);
  const old = parent?.metrics.find(({ slug }) => slug === metric.slug);
  const same = JSON.stringify([old, parent?.primary]) === JSON.stringify([metric, subtask.primary]);
  return {
    ...{ subtask: subtask.slug, metric: metric.slug, baseline, reference, direction },
    change: old ? (same ? "unchanged" : "changed") : "added",
    before: old ? { baseline: old.baseline, reference: old.reference } : null,
  };
}

/** Reads what was copied from a spreadsheet, a CSV file or Markdown into a task's sub-tasks. It runs in the browser too. */
export function readBaselineTable(pasted: string, current: readonly Subtask[]): BaselineTable {
  if (pasted.length > MAX_CHARS)
    throw new Refusal(
      "too-large",
      `${TABLE} is over ${formatCount(MAX_CHARS)} characters. Paste it in parts.`,
    );
  const text = markdownAsTabs(pasted.replace(/^\uFEFF+/, "").replace(/\r+\n|\r/g, "\n"));
  const header = findHeader(text);
  const metrics = new MetricFinder(current);
  const { stated, notices } =
    header.kind === "by-metric" ? readByMetric(text, header, metrics) : readByMethod(text, header, metrics);
  refuseFaults(stated);

  const rows = stated.map((each) => rowOf(each, current));
  const added = stated.filter((_, index) => rows[index]!.change === "added");
  const undirected = added.filter(({ directed }) => !directed).map(nameOf);
  if (undirected.length > 0)
    notices.push(
      `Higher is taken to be better for ${quoteAll(undirected)}. Where lower is, add ↓ to the name.`,
    );
  if (added.length > 0)
    notices.push(`The grader must also write ${quoteAll(added.map(nameOf))} to reward.json.`);
  return { subtasks: metrics.subtasks, rows, notices };
}
