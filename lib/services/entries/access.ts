import { eq, inArray } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { benchmarks, entries, labs } from "@/lib/db";
import { canManage, notFound, roleIn, type Actor, type UserActor } from "../actor";
import { isEntered, isWithdrawn } from "../boards/listing";
import type { Context, Transaction } from "../context";
import { asReviewer } from "../ledger/review-access";

export async function openEntry(ctx: Context, actor: Actor, id: string) {
  const [found] = await ctx.db
    .select({
      entry: entries,
      lab: { slug: labs.slug, name: labs.name },
      benchmarkSlug: benchmarks.slug,
      entered: isEntered(ctx).mapWith(Boolean),
      withdrawn: isWithdrawn(ctx).mapWith(Boolean),
    })
    .from(entries)
    .innerJoin(benchmarks, eq(benchmarks.id, entries.benchmarkId))
    .leftJoin(labs, eq(labs.id, entries.labId))
    .where(eq(entries.id, id));
  if (!found) throw notFound("entry");
  const isPublic = found.entered && found.entry.visibility === "public";
  const manages = await canManage(ctx, actor, found.entry.labId);
  const shown = isPublic || manages ? {} : await asReviewer(ctx, actor, id);
  if (!shown) throw notFound("entry");
  return { ...found, ...shown, isPublic, listed: isPublic && !found.withdrawn, canManage: manages };
}

/** For a change by its lab or a maintainer. It takes the lab's lock, as a submission does. */
export async function lockEntry(ctx: Transaction, user: UserActor, id: string, verb: string) {
  const itsLab = ctx.db.select({ id: entries.labId }).from(entries).where(eq(entries.id, id));
  await ctx.db.select({ id: labs.id }).from(labs).where(inArray(labs.id, itsLab)).for("no key update");
  const found = await openEntry(ctx, user, id);
  if (!found.canManage) throw onlyItsLab(verb);
  if (found.entry.labId === null) {
    throw new Refusal("conflict", "This entry is a published result from the catalog. Change it there.");
  }
  return { ...found, inLab: (await roleIn(ctx, user, found.entry.labId)) !== null };
}

const onlyItsLab = (verb: string) =>
  new Refusal("forbidden", `Only the lab that submitted an entry can ${verb}.`);

/** For what even a maintainer may not do: show others what is private to a lab. */
export async function lockOwnEntry(ctx: Transaction, user: UserActor, id: string, verb: string) {
  const { entry } = await openEntry(ctx, user, id);
  if ((await roleIn(ctx, user, entry.labId)) === null) throw onlyItsLab(verb);
  return lockEntry(ctx, user, id, verb);
}
