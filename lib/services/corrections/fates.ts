import { and, eq, gt } from "drizzle-orm";
import type { ChangeKind } from "@/lib/contracts/api/corrections";
import { isFinal } from "@/lib/contracts/status";
import { entries, runs, submissions } from "@/lib/db";
import { pinnedTask, type Edition, type PinnedTask } from "../benchmarks/load";
import type { Context } from "../context";
import { inPieces, pacer } from "../jobs/pace";
import { runsOn, type RunWithResults } from "../runs/results";
import { factsOf, gradability, isAbandoned, whyNoRerun, type RunFacts, type NoRerun } from "./facts";
import type { Proposal } from "./stored";

/** `stands` counts on the new version already, from an earlier edition. `superseded` has a run with its seed there. */
export type Fate = "stands" | "carried" | "regraded" | "rerun" | "retired" | "superseded" | NoRerun;

export interface Affected {
  fate: Fate;
  /** As it stands on the board now. */
  run: RunWithResults;
  facts: RunFacts;
  from: PinnedTask;
  to: PinnedTask | undefined;
}

const KEPT: Fate[] = ["stands", "carried", "regraded", "rerun"];

/** It stops counting, and nothing takes its place. */
export const isDropped = ({ fate }: Affected) => !KEPT.includes(fate);

/** Those that are still going and could never count. Applying stops them, at no cost in quota. */
export const toStop = (affected: Affected[]) =>
  affected.filter((one) => (one.fate === "rerun" || isDropped(one)) && !isFinal(one.facts.ownStatus));

/** The runs on an edition's versions of some tasks. */
export function runsOnTasks(ctx: Context, edition: Edition, slugs: ReadonlySet<string>) {
  const part = { ...edition, tasks: edition.tasks.filter(({ slug }) => slugs.has(slug)) };
  return inPieces(ctx, (last) => runsOn(ctx, part, gt(runs.position, last)), pacer());
}

function fateOf(ctx: Context, kind: ChangeKind, facts: RunFacts, to: PinnedTask): Fate {
  if (kind === "rescore") return "carried";
  const outlook = kind === "regrade" ? gradability(facts) : "lost";
  if (outlook === "lost") return whyNoRerun(ctx, facts, to.hash) ?? "rerun";
  return outlook === "keeps" ? "carried" : "regraded";
}

/** What becomes of each run on a task that the correction replaces or retires. */
export async function affectedRuns(ctx: Context, { correction, benchmark, target }: Proposal) {
  const kinds = new Map(correction.changes.map(({ task, kind }) => [task, kind]));
  const slugs = new Set(kinds.keys());
  const found = await runsOnTasks(ctx, benchmark.edition, slugs);
  if (found.length === 0) return [];

  const ranked = and(eq(entries.benchmarkId, benchmark.id), eq(submissions.smoke, false));
  const known = new Map((await factsOf(ctx, ranked)).map((facts) => [facts.id, facts]));
  const seedOn = ({ entryId, seed }: RunWithResults, versionId: string) => `${entryId} ${seed} ${versionId}`;
  const standing = (await runsOnTasks(ctx, { ...target, previewOf: undefined }, slugs)).filter(
    ({ status }) => status !== "cancelled",
  );
  const ids = new Set(standing.map(({ id }) => id));
  const seeds = new Set(standing.map((run) => seedOn(run, run.taskVersionId)));

  return found.flatMap((run): Affected | [] => {
    const facts = known.get(run.id)!;
    if (isAbandoned(facts) && run.gradedAs === run.id) return [];
    const from = pinnedTask(benchmark.edition, run.taskVersionId);
    const to = target.tasks.find(({ slug }) => slug === from.slug);
    const about = { run, facts, from, to };
    if (!to) return { ...about, fate: "retired" };
    if (ids.has(run.id)) return { ...about, fate: "stands" };
    if (seeds.has(seedOn(run, to.versionId))) return { ...about, fate: "superseded" };
    return { ...about, fate: fateOf(ctx, kinds.get(from.slug)!, facts, to) };
  });
}
