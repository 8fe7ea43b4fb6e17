import type { CorrectionStatus, Preview } from "@/lib/contracts/api/corrections";
import { isCounted, isFinal } from "@/lib/contracts/status";
import { sha256 } from "@/lib/formats/signature";
import type { Context } from "../context";
import { costOf } from "./cost";
import { gradability, spendsKeys } from "./facts";
import { isDropped, runsOnTasks, type Affected, type Fate } from "./fates";
import { movesOf } from "./moves";
import { noticesOf } from "./notices";
import { countOutsideRuns } from "./outside";
import type { Proposal } from "./stored";

const HELD_SHOWN = 20;

export function countRuns(affected: Affected[]): Preview["runs"] {
  const having = (...fates: Fate[]) => affected.filter(({ fate }) => fates.includes(fate));
  return {
    rescored: having("stands", "carried").length,
    regraded: having("regraded").length,
    rerun: having("rerun").length,
    awaitingLabs: having("rerun").filter(
      ({ facts }) => spendsKeys(facts) && facts.ownStatus !== "disqualified",
    ).length,
    dropped: affected.filter(isDropped).length,
    inFlight: affected.filter(({ facts }) => !isFinal(facts.ownStatus)).length,
  };
}

/** New rules rescore the runs on the tasks that stay as they are, too. */
async function allRuns(ctx: Context, proposal: Proposal, affected: Affected[]): Promise<Preview["runs"]> {
  const { edition } = proposal.benchmark;
  const { changes, rules } = proposal.correction;
  const unchanged = edition.tasks
    .map(({ slug }) => slug)
    .filter((slug) => !changes.some(({ task }) => task === slug));
  const others = rules ? await runsOnTasks(ctx, edition, new Set(unchanged)) : [];
  const outside = await countOutsideRuns(ctx, proposal);
  const here = countRuns(affected);
  return {
    ...here,
    rescored: here.rescored + outside.rescored + others.filter(({ status }) => isCounted(status)).length,
    dropped: here.dropped + outside.dropped,
  };
}

/** Only runs that would count are waited for. Those of a submission that has not ended move no rank yet. */
export async function regradeProgress(ctx: Context, { target }: Proposal, affected: Affected[]) {
  const due = affected.filter(
    ({ fate, facts }) => fate === "regraded" && facts.submissionEnded && gradability(facts) === "gradable",
  );
  const slugs = new Set(due.map(({ from }) => from.slug));
  const staged = new Map((await runsOnTasks(ctx, target, slugs)).map((run) => [run.id, run]));
  const held: Preview["regrade"]["held"] = [];
  let done = 0;
  for (const { run, from } of due) {
    const {
      status,
      gradedAs: trial,
      detail,
      owesRegrade,
    } = staged.get(run.id) ?? { ...run, owesRegrade: true };
    if (owesRegrade || !isFinal(status)) continue;
    // To leave out a run that counted would move a rank by a fault of ours.
    if (isCounted(status) || !isCounted(run.status)) done++;
    else held.push({ run: run.id, trial, task: from.slug, detail });
  }
  return { total: due.length, done, held: held.slice(0, HELD_SHOWN) };
}

export function statusOf(
  { correction }: Proposal,
  { total, done, held }: Preview["regrade"],
): CorrectionStatus {
  if (done === total) return "ready";
  if (!correction.startedAt) return "estimated";
  return held.length > 0 ? "blocked" : "regrading";
}

export async function previewOf(ctx: Context, proposal: Proposal, affected: Affected[]) {
  const { correction, benchmark } = proposal;
  const regrade = await regradeProgress(ctx, proposal, affected);
  const status = statusOf(proposal, regrade);
  const moves = status === "ready" ? await movesOf(ctx, proposal, affected) : null;
  const runs = await allRuns(ctx, proposal, affected);
  const seen = moves?.map(({ id, before, after }) => [
    id,
    before.rank,
    before.score,
    after.rank,
    after.score,
  ]);
  const named = [correction.id, benchmark.edition.id, correction.changes, runs.rerun, seen];
  const preview: Preview = {
    ...{ runs, regrade, moves, stat: benchmark.defaultStat },
    ...(await costOf(ctx, benchmark, affected)),
    token: moves && sha256(JSON.stringify(named)),
    notices: await noticesOf(ctx, proposal, affected),
  };
  return { status, preview };
}
