import { and, eq, inArray } from "drizzle-orm";
import type { BoardChange, ChangesQuery } from "@/lib/contracts/api/audit";
import type { Page } from "@/lib/contracts/api/shared";
import { auditLog, benchmarks } from "@/lib/db";
import { loadBenchmark, type Benchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { listEditions } from "../corrections/editions";
import { paged } from "../paging";
import { pathOf } from "./paths";
import { PUBLIC_ACTS } from "./public-acts";
import { isShown, selectActs, type ActRow } from "./rows";
import { noteOf, sentenceOf } from "./sentences";

/** People are never named in public: one who gave no name is known only by an e-mail address. */
function roleOf({ by, maintainer, act }: ActRow): string {
  if (!by) return "The portal";
  const ownEntry = act.action === "entry.published" || act.detail.byMaintainer === false;
  const labsMay =
    PUBLIC_ACTS[act.action]!.when === "public then and now" || act.action === "entry.source-given";
  return ownEntry || (labsMay && !maintainer) ? "A member of the lab" : "A maintainer";
}

const pinnedBy = ({ act }: ActRow) =>
  act.action === "benchmark.edition-pinned" ? Number(act.detail.number) : null;

async function editionsOf(ctx: Context, { slug, edition }: Benchmark, rows: ActRow[]) {
  const numbers = rows.flatMap((row) => pinnedBy(row) ?? []);
  if (numbers.length === 0) return [];
  // From the newest, so that one pinned meanwhile shifts none of these out of the page.
  const limit = Math.max(edition.number, ...numbers) - Math.min(...numbers) + 2;
  return (await listEditions(ctx, slug, { offset: 0, limit })).items;
}

/** The same for everyone. */
export async function listBoardChanges(
  ctx: Context,
  slug: string,
  query: ChangesQuery,
): Promise<Page<BoardChange>> {
  const benchmark = await loadBenchmark(ctx, slug);
  const actions = Object.keys(PUBLIC_ACTS).filter((action) =>
    [undefined, PUBLIC_ACTS[action]!.topic].includes(query.topic),
  );
  const which = and(inArray(auditLog.action, actions), eq(benchmarks.id, benchmark.id), isShown(ctx));
  const page = await paged(selectActs(ctx, which), query);
  const editions = await editionsOf(ctx, benchmark, page.items);
  return {
    ...page,
    items: page.items.map((row) => {
      const { action, createdAt } = row.act;
      const { topic, quoted } = PUBLIC_ACTS[action]!;
      const edition = editions.find(({ number }) => number === pinnedBy(row)) ?? null;
      return {
        ...{ at: createdAt.toISOString(), action, topic, edition, path: pathOf(row) },
        sentence:
          edition?.source === "correction"
            ? `A maintainer corrected the board, as edition ${edition.number}.`
            : sentenceOf(roleOf(row), row),
        note: edition?.note ?? (quoted ? noteOf(row) : null),
      };
    }),
  };
}
