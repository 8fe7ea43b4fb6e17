import { and, eq, gt } from "drizzle-orm";
import type { BoardData, DataEntry, DataRun } from "@/lib/contracts/board-data";
import { judgesOf } from "@/lib/contracts/graders";
import { toUsd } from "@/lib/contracts/models";
import { isCounted, isFinal } from "@/lib/contracts/status";
import { entries, outsideRuns, runs, submissions } from "@/lib/db";
import { aboutOf, describeTrack, pinnedTask, type Benchmark, type Edition } from "../benchmarks/load";
import { HOUR_SEC, type Context } from "../context";
import { outsideRunsOf } from "../entries/outside-runs";
import { reviewsOf } from "../integrity/marks";
import { inPieces, type Pause } from "../jobs/pace";
import { ledgerData } from "../ledger/tally";
import { auditMeasuresOf } from "../papers/audit-measures";
import { entersStatistics, runsOn } from "../runs/results";
import { costsOf } from "../spending/cost";
import type { ListedEntry } from "./roll";
import { importedBy, submittedBy } from "./past";

type Results = Pick<DataEntry, "runs" | "pending" | "updatedAt">;

export function dataHead(benchmark: Benchmark): Omit<BoardData, "entries"> {
  const { slug, name, edition } = benchmark;
  return {
    benchmark: { slug, name, edition: edition.number },
    rules: edition.rules,
    about: aboutOf(benchmark),
    tracks: benchmark.tracks.map(describeTrack).map(({ slug, name, budget }) => ({ slug, name, budget })),
    tasks: edition.tasks.map(({ slug, subtasks, spec }) => {
      const { title, category, baseline, reference, grader, trustsLogs, paper } = spec;
      const judges = judgesOf(grader);
      return {
        ...{ slug, title, category, baseline, reference, subtasks },
        ...(judges.length > 0 && { judges }),
        ...(trustsLogs && { trustsLogs }),
        ...(paper?.date && { paperDate: paper.date }),
      };
    }),
  };
}

/** An entry's raw results on the tasks that are pinned now. It takes several queries, which a write can fall between. */
export async function loadEntry(
  ctx: Context,
  edition: Edition,
  listed: ListedEntry,
  pause: Pause,
): Promise<DataEntry | undefined> {
  const { id, lab, track } = listed;
  const [entry] = await ctx.db.select().from(entries).where(eq(entries.id, id));
  if (!entry) return undefined;
  const { name, model, provenance, sandboxed, outside } = entry;
  // With no gateway, only an agent that could reach nothing is known to have spent nothing.
  const free = sandboxed && track?.limits?.network === "none";
  const results = await (outside
    ? loadOutsideRuns(ctx, edition, id, pause)
    : loadOwnRuns(ctx, edition, id, free, pause));
  return {
    id,
    name,
    lab,
    model: model || null,
    track: track?.slug ?? null,
    provenance,
    sandboxed,
    // A published track that has since gained limits says what runs here get, and not what theirs had.
    outside:
      outside && track?.limits && track.budget
        ? { ...outside, budget: outside.budget ?? track.budget }
        : outside,
    ...(await ledgerData(ctx, entry, listed)),
    ...results,
  };
}

const latest = (times: Date[]) =>
  times.reduce<Date | null>((a, b) => (a && a > b ? a : b), null)?.toISOString() ?? null;

async function loadOwnRuns(
  ctx: Context,
  edition: Edition,
  entryId: string,
  free: boolean,
  pause: Pause,
): Promise<Results> {
  const own = and(eq(submissions.entryId, entryId), submittedBy(ctx, edition));
  const found = await inPieces(ctx, (last) => runsOn(ctx, edition, and(own, gt(runs.position, last))), pause);
  const counted = found.filter(entersStatistics);
  const pending = found.filter((run) => run.submissionFinishedAt === null);
  const costs = await costsOf(
    ctx,
    counted.filter((run) => run.mayHaveSpent).map((run) => run.id),
  );
  const audits = await auditMeasuresOf(ctx, entryId);
  const reviewOf = await reviewsOf(ctx, entryId);
  return {
    runs: counted.map((run): DataRun => {
      const { id, taskVersionId, results, notes, agentMs, mayHaveSpent } = run;
      const { measures, tests, substitutes } = notes ?? {};
      const nanoUsd = mayHaveSpent ? costs.get(id) : free ? 0 : null;
      return {
        task: pinnedTask(edition, taskVersionId).slug,
        results,
        ...(typeof nanoUsd === "number" && { costUsd: toUsd(nanoUsd) }),
        ...(agentMs !== null && { hours: agentMs / 1000 / HOUR_SEC }),
        ...(measures && { measures }),
        ...(audits.has(id) && { audit: audits.get(id) }),
        ...(tests && { tests }),
        ...(substitutes?.length && { substitutes }),
        ...reviewOf(run),
      };
    }),
    pending:
      pending.length > 0
        ? { runs: pending.length, final: pending.filter((run) => isFinal(run.status)).length }
        : null,
    updatedAt: latest(counted.map((run) => run.submissionFinishedAt!)),
  };
}

async function loadOutsideRuns(
  ctx: Context,
  edition: Edition,
  entryId: string,
  pause: Pause,
): Promise<Results> {
  const pinned = new Set(edition.tasks.map((task) => task.slug));
  const found = await inPieces(
    ctx,
    (last) => outsideRunsOf(ctx, entryId, and(gt(outsideRuns.id, last), importedBy(edition))),
    pause,
  );
  const counted = found.filter(({ task, status }) => pinned.has(task) && isCounted(status));
  const audits = await auditMeasuresOf(ctx, entryId);
  return {
    runs: counted.map(({ position, task, results, costUsd, hours, measures, tests }): DataRun => ({
      task,
      results,
      ...(costUsd !== null && { costUsd }),
      ...(hours !== null && { hours }),
      ...(measures && { measures }),
      ...(tests && { tests }),
      ...(audits.has(position) && { audit: audits.get(position) }),
    })),
    pending: null,
    updatedAt: latest(counted.map((run) => run.createdAt)),
  };
}
