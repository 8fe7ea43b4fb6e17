import { and, desc, eq, isNotNull } from "drizzle-orm";
import type { BoardQuery } from "@/lib/contracts/api/boards";
import type { EditionSummary, EditionView } from "@/lib/contracts/api/corrections";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { corrections, editions } from "@/lib/db";
import { loadBenchmark, loadEdition, type Benchmark } from "../benchmarks/load";
import { getBoard, pastBoard } from "../boards/get";
import type { Context } from "../context";
import { paged } from "../paging";
import { taskChanges, rulesChange } from "./changes";

const selectEditions = ({ db }: Context, { id }: Benchmark, number?: number) =>
  db
    .select({ edition: editions, correction: corrections })
    .from(editions)
    .leftJoin(corrections, eq(corrections.editionId, editions.id))
    .where(
      and(
        eq(editions.benchmarkId, id),
        number === undefined ? isNotNull(editions.number) : eq(editions.number, number),
      ),
    )
    .orderBy(desc(editions.number));

type Found = Awaited<ReturnType<typeof selectEditions>>[number];

/** For one that has no correction on record. */
async function fromPrevious(ctx: Context, benchmark: Benchmark, { id, number }: Found["edition"]) {
  const [previous] = await selectEditions(ctx, benchmark, number! - 1);
  if (!previous) return { changes: [], rules: null };
  const [before, after] = [await loadEdition(ctx, previous.edition.id), await loadEdition(ctx, id)];
  return { changes: taskChanges(before.tasks, after.tasks), rules: rulesChange(before, after.rules) };
}

async function describe(
  ctx: Context,
  benchmark: Benchmark,
  { edition, correction }: Found,
): Promise<EditionSummary> {
  const { changes, rules } = correction ?? (await fromPrevious(ctx, benchmark, edition));
  return {
    number: edition.number!,
    current: edition.id === benchmark.edition.id,
    pinnedAt: edition.createdAt.toISOString(),
    source: correction?.source ?? null,
    note: correction?.note ?? null,
    // The reasons name the task's hidden files.
    changes: changes.map(({ task, title, kind, from, to }) => ({ task, title, kind, from, to })),
    rules,
  };
}

export async function listEditions(
  ctx: Context,
  slug: string,
  paging: Paging,
): Promise<Page<EditionSummary>> {
  const benchmark = await loadBenchmark(ctx, slug);
  const page = await paged(selectEditions(ctx, benchmark), paging);
  return { ...page, items: await Promise.all(page.items.map((found) => describe(ctx, benchmark, found))) };
}

export async function getEdition(
  ctx: Context,
  slug: string,
  number: number,
  query: BoardQuery,
): Promise<EditionView> {
  const benchmark = await loadBenchmark(ctx, slug);
  const [found] = await selectEditions(ctx, benchmark, number);
  if (!found) {
    throw new Refusal(
      "not-found",
      `${benchmark.name} has no edition ${number}. Its newest is ${benchmark.edition.number}.`,
    );
  }
  const [next] = await selectEditions(ctx, benchmark, number + 1);
  const replacedAt = next?.edition.createdAt;
  return {
    ...(await describe(ctx, benchmark, found)),
    replacedAt: replacedAt?.toISOString() ?? null,
    board: await (replacedAt
      ? pastBoard(ctx, benchmark, { ...(await loadEdition(ctx, found.edition.id)), replacedAt }, query)
      : getBoard(ctx, slug, query)),
  };
}
