import { eq } from "drizzle-orm";
import { benchmarks, entries, labs } from "@/lib/db";
import { canManage, notFound, type Actor } from "../actor";
import { isListed } from "../boards/listing";
import type { Context } from "../context";

export async function openEntry(ctx: Context, actor: Actor, id: string) {
  const [found] = await ctx.db
    .select({
      entry: entries,
      lab: { slug: labs.slug, name: labs.name },
      benchmarkSlug: benchmarks.slug,
      listed: isListed(ctx).mapWith(Boolean),
    })
    .from(entries)
    .innerJoin(benchmarks, eq(benchmarks.id, entries.benchmarkId))
    .leftJoin(labs, eq(labs.id, entries.labId))
    .where(eq(entries.id, id));
  const manages = found !== undefined && (await canManage(ctx, actor, found.entry.labId));
  if (!found || !(found.listed || manages)) throw notFound("entry");
  return { ...found, canManage: manages };
}
