import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import type { CorrectionSummary } from "@/lib/contracts/api/corrections";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import { benchmarks, corrections, editions } from "@/lib/db";
import { quote } from "@/lib/formats/wording";
import { notFound } from "../actor";
import { loadBenchmark, loadEdition, type Benchmark, type Edition } from "../benchmarks/load";
import { lockBenchmark } from "../benchmarks/lock";
import { refuseUnscorable } from "../benchmarks/pin";
import type { Context, Transaction } from "../context";

export type Correction = typeof corrections.$inferSelect;

export function selectCorrections({ db }: Context) {
  return db
    .select({
      correction: corrections,
      benchmark: { slug: benchmarks.slug, name: benchmarks.name },
      edition: editions.number,
    })
    .from(corrections)
    .innerJoin(benchmarks, eq(benchmarks.id, corrections.benchmarkId))
    .leftJoin(editions, eq(editions.id, corrections.editionId));
}

type Found = Awaited<ReturnType<typeof selectCorrections>>[number];

export async function findCorrection(ctx: Context, id: string): Promise<Found> {
  const [found] = await selectCorrections(ctx).where(eq(corrections.id, id));
  if (!found) throw notFound("correction");
  return found;
}

export function summarizeCorrection({ correction, benchmark, edition }: Found): CorrectionSummary {
  const { id, state, source, changes, rules, note, createdAt, closedAt } = correction;
  return {
    ...{ id, benchmark, state, source, changes, rules, edition, note },
    createdAt: createdAt.toISOString(),
    closedAt: closedAt?.toISOString() ?? null,
  };
}

export async function lockCorrection({ db }: Transaction, id: string): Promise<Correction> {
  const [locked] = await db.select().from(corrections).where(eq(corrections.id, id)).for("no key update");
  if (!locked) throw notFound("correction");
  return locked;
}

export interface Proposal {
  correction: Correction;
  benchmark: Benchmark;
  /** The edition that it would pin. */
  target: Edition;
}

/** Replaced tasks keep their places, and added ones come last. */
export function replaceTasks<Task extends { slug: string }>(
  pinned: readonly Task[],
  given: readonly Task[],
  retired: readonly string[],
): Task[] {
  const tasks = new Map([...pinned, ...given].map((task) => [task.slug, task]));
  for (const slug of retired) tasks.delete(slug);
  return [...tasks.values()];
}

function whyOutdated({ correction: { changes, rules }, benchmark, target }: Proposal): string | null {
  const { edition } = benchmark;
  const pinned = new Map(edition.tasks.map(({ slug, hash }) => [slug, hash]));
  const moved = changes.find(({ task, from }) => (pinned.get(task) ?? null) !== from);
  if (moved) return `Edition ${edition.number} has changed ${quote(moved.task)} since this was proposed.`;
  if (rules && !isDeepStrictEqual(rules.before, edition.rules))
    return `Edition ${edition.number} has other scoring rules than when this was proposed.`;
  try {
    refuseUnscorable(benchmark.slug, target.rules, target.tasks);
    return null;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return `It does not fit edition ${edition.number}. ${error.message}`;
  }
}

/** An open correction, laid over the board as it is now. Corrections of other tasks may have come first. */
export async function proposalOf(ctx: Context, correction: Correction, slug: string) {
  const benchmark = await loadBenchmark(ctx, slug);
  const { edition } = benchmark;
  const { id, changes, rules, trialEditionId } = correction;
  const { tasks } = await loadEdition(ctx, trialEditionId!);
  const retired = changes.filter(({ to }) => to === null).map(({ task }) => task);
  const target: Edition = {
    id: trialEditionId!,
    number: edition.number + 1,
    rules: rules?.after ?? edition.rules,
    tasks: replaceTasks(edition.tasks, tasks, retired),
    previewOf: id,
  };
  const proposal: Proposal = { correction, benchmark, target };
  return { ...proposal, obstacle: whyOutdated(proposal) };
}

export function refuseClosed({ state }: Correction): void {
  if (state !== "open") throw new Refusal("conflict", `This correction has already been ${state}.`);
}

export const outdated = (obstacle: string) =>
  new Refusal("conflict", `${obstacle} Discard this correction, and propose it again.`);

/** For an act on a correction, which must be open and still fit its board. */
export async function holdProposal(ctx: Transaction, id: string): Promise<Proposal> {
  const { slug } = (await findCorrection(ctx, id)).benchmark;
  await lockBenchmark(ctx, slug);
  const correction = await lockCorrection(ctx, id);
  refuseClosed(correction);
  const { obstacle, ...proposal } = await proposalOf(ctx, correction, slug);
  if (obstacle) throw outdated(obstacle);
  return proposal;
}
