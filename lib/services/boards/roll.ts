import { and, eq, inArray, or, sql, type SQL } from "drizzle-orm";
import { changes, entries, labs, only } from "@/lib/db";
import { among } from "@/lib/db/among";
import type { Benchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { isEntered } from "./listing";

/** Each entry's id with its count of changes, in the order of the ids. As one text, thousands take milliseconds. */
async function readMarks({ db }: Context, where: SQL) {
  const counted = db
    .select({ id: entries.id, version: sql`coalesce(sum(${changes.count}), 0)`.as("version") })
    .from(entries)
    .leftJoin(changes, and(eq(changes.scope, "entry"), eq(changes.subject, entries.id)))
    .where(where)
    .groupBy(entries.id)
    .as("counted");
  const { portal, marks } = only(
    await db
      .select({
        portal: sql`(select sum(count) from ${changes} where scope = 'portal')`.mapWith(Number),
        marks: sql<
          string | null
        >`string_agg(${counted.id} || ':' || ${counted.version}, ',' order by ${counted.id})`,
      })
      .from(counted),
  );
  return { portal, marks: marks?.split(",") ?? [] };
}

const idOf = (mark: string) => mark.slice(0, mark.indexOf(":"));

async function readFacts(ctx: Context, benchmark: Benchmark, which: SQL, marks: string[]) {
  if (marks.length === 0) return [];
  const byId = new Map(marks.map((mark) => [idOf(mark), mark]));
  const found = await ctx.db
    .select({
      id: entries.id,
      trackId: entries.trackId,
      lab: { slug: labs.slug, name: labs.name },
      labId: entries.labId,
      entered: isEntered(ctx).mapWith(Number),
      wanted: sql`(${which})`.mapWith(Boolean),
    })
    .from(entries)
    .leftJoin(labs, eq(labs.id, entries.labId))
    .where(among(entries.id, [...byId.keys()]));
  return found.map(({ trackId, ...entry }) => {
    const track = benchmark.tracks.find(({ id }) => id === trackId) ?? null;
    const mark = byId.get(entry.id)!;
    return { ...entry, track, mark, stamp: JSON.stringify([mark, benchmark.edition.id, entry.lab, track]) };
  });
}

type Facts = Awaited<ReturnType<typeof readFacts>>[number];

/** Its `stamp` differs whenever its data on this board may, but for `otherEntries`. */
export type ListedEntry = Facts & { otherEntries: number };

/** Who is on a board at one moment. */
export interface Roll {
  listed: ListedEntry[];
  /** By mark, of the entries that were passed over too, as they count for their labs. */
  facts: ReadonlyMap<string, Facts>;
  portal: number;
}

/** The entries that match `which`. Given the `earlier` roll for the same, it asks only about those that changed. */
export async function callRoll(
  ctx: Context,
  benchmark: Benchmark,
  which: SQL,
  earlier?: Roll,
): Promise<Roll> {
  const here = eq(entries.benchmarkId, benchmark.id);
  const theirLabs = ctx.db.select({ id: entries.labId }).from(entries).where(and(here, which));
  const { portal, marks } = await readMarks(
    ctx,
    earlier ? here : and(here, or(which, inArray(entries.labId, theirLabs)))!,
  );
  const known = earlier?.portal === portal ? earlier.facts : undefined;
  const changed = marks.filter((mark) => !known?.has(mark));
  const fresh = new Map((await readFacts(ctx, benchmark, which, changed)).map((each) => [each.mark, each]));
  const all = marks.flatMap((mark) => known?.get(mark) ?? fresh.get(mark) ?? []);

  const counts = new Map<string | null, number>();
  for (const { labId, entered } of all) counts.set(labId, (counts.get(labId) ?? 0) + entered);
  const listed = all
    .filter(({ wanted }) => wanted)
    .map((each) => ({
      ...each,
      otherEntries: each.labId === null ? 0 : counts.get(each.labId)! - each.entered,
    }));
  return { listed, facts: new Map(all.map((each) => [each.mark, each])), portal };
}

/** Whether these entries are still as they were when the roll was called. */
export async function standStill(ctx: Context, roll: Roll, some: ListedEntry[]): Promise<boolean> {
  if (some.length === 0) return true;
  const ids = some.map(({ id }) => id);
  const { portal, marks } = await readMarks(ctx, among(entries.id, ids));
  return portal === roll.portal && marks.join() === some.map(({ mark }) => mark).join();
}
