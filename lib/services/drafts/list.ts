import { and, desc, eq, isNotNull, max, sql } from "drizzle-orm";
import type { CheckState } from "@/lib/contracts/api/checks";
import { DRAFT_STATES } from "@/lib/contracts/api/drafts";
import type { DraftState, ProposalRow, TaskFilter, TaskList, TaskRow } from "@/lib/contracts/api/drafts";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { benchmarks, editions, editionTasks, taskDrafts, tasks, taskVersions } from "@/lib/db";
import { compareText } from "@/lib/scoring";
import { requireMaintainer, type Actor } from "../actor";
import { checkSummariesOf } from "../checks/get";
import type { Context } from "../context";
import { openLab } from "../labs/access";
import { paged, pageOf } from "../paging";
import { selectDrafts, unpublished, type Draft } from "./access";
import { unpublishedState } from "./get";

const onBenchmark = (slug: string | undefined) =>
  slug === undefined ? undefined : eq(benchmarks.slug, slug);

async function draftRows(ctx: Context, benchmark: string | undefined): Promise<TaskRow[]> {
  const drafts = await selectDrafts(ctx, and(unpublished(), onBenchmark(benchmark)));
  const checks = new Map<string, CheckState>();
  for (const id of new Set(drafts.map(({ benchmarkId }) => benchmarkId)))
    for (const { task, version, state } of await checkSummariesOf(ctx, id))
      checks.set(`${id} ${task} ${version}`, state);
  return drafts.map((draft) => {
    const { id: draftId, benchmarkId, slug: task, benchmark, hash, lab, spec, updatedAt } = draft;
    return {
      ...{ benchmark, task, hash, draftId, lab, title: spec.title, runnable: true },
      state: unpublishedState(draft, checks.get(`${benchmarkId} ${task} ${hash}`) ?? null),
      updatedAt: updatedAt.toISOString(),
    };
  });
}

/** Each task that an edition has pinned, at the last version that one did. */
async function pinnedRows({ db }: Context, benchmark: string | undefined): Promise<TaskRow[]> {
  const newest = db
    .select({ benchmarkId: editions.benchmarkId, number: max(editions.number).as("newest_number") })
    .from(editions)
    .groupBy(editions.benchmarkId)
    .as("newest");
  const found = await db
    .selectDistinctOn([tasks.id], {
      benchmark: { slug: benchmarks.slug, name: benchmarks.name },
      task: tasks.slug,
      title: sql<string>`${taskVersions.spec} ->> 'title'`,
      hash: taskVersions.hash,
      runnable: taskVersions.runnable,
      createdAt: taskVersions.createdAt,
      current: sql<boolean>`${editions.number} = ${newest.number}`,
    })
    .from(editionTasks)
    .innerJoin(editions, eq(editions.id, editionTasks.editionId))
    .innerJoin(newest, eq(newest.benchmarkId, editions.benchmarkId))
    .innerJoin(benchmarks, eq(benchmarks.id, editions.benchmarkId))
    .innerJoin(taskVersions, eq(taskVersions.id, editionTasks.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(and(isNotNull(editions.number), onBenchmark(benchmark)))
    .orderBy(tasks.id, desc(editions.number));
  return found.map(({ current, createdAt, ...row }) => ({
    ...{ ...row, draftId: null, lab: null },
    state: current ? "published" : "retired",
    updatedAt: createdAt.toISOString(),
  }));
}

/** What waits for a maintainer comes first. Within a state, so does a task with files to edit. */
const ORDER: DraftState[] = ["proposed", "checked", "draft", "published", "retired", "declined"];

export async function listCuratedTasks(ctx: Context, actor: Actor, filter: TaskFilter): Promise<TaskList> {
  requireMaintainer(actor);
  const { benchmark, state } = filter;
  const all = [...(await draftRows(ctx, benchmark)), ...(await pinnedRows(ctx, benchmark))];
  const key = (row: TaskRow) =>
    `${ORDER.indexOf(row.state)} ${row.runnable ? 0 : 1} ${row.benchmark.slug} ${row.task} ${row.draftId}`;
  const inState = (state: DraftState) => all.filter((row) => row.state === state);
  const shown = (state ? inState(state) : all).toSorted((a, b) => compareText(key(a), key(b)));
  const counts = Object.fromEntries(DRAFT_STATES.map((state) => [state, inState(state).length]));
  return {
    ...pageOf(shown, filter),
    counts: counts as TaskList["counts"],
  };
}

function outcomeOf({ stage, correction }: Draft): ProposalRow["state"] {
  if (stage !== "draft") return stage;
  return correction === "applied" ? "published" : "accepted";
}

export async function listProposals(
  ctx: Context,
  actor: Actor,
  labSlug: string,
  paging: Paging,
): Promise<Page<ProposalRow>> {
  const { lab } = await openLab(ctx, actor, labSlug);
  const own = selectDrafts(ctx, eq(taskDrafts.labId, lab.id));
  const { items, nextOffset } = await paged(own.orderBy(desc(taskDrafts.createdAt), taskDrafts.id), paging);
  return {
    nextOffset,
    items: items.map((draft) => ({
      ...{ id: draft.id, benchmark: draft.benchmark, task: draft.slug, state: outcomeOf(draft) },
      ...{ lab: draft.lab!, note: draft.note, reason: draft.reason },
      createdAt: draft.createdAt.toISOString(),
    })),
  };
}
