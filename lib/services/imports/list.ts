import { and, desc, eq, inArray } from "drizzle-orm";
import type { ImportSummary } from "@/lib/contracts/api/imports";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { IMPORT_LIMITS } from "@/lib/contracts/import-limits";
import { benchmarks, entries, imports, labs } from "@/lib/db";
import { labsOf, requireUser, type Actor } from "../actor";
import type { Context } from "../context";
import { openLab } from "../labs/access";
import { paged } from "../paging";

export async function listImports(
  ctx: Context,
  actor: Actor,
  { lab, ...paging }: Paging & { lab?: string },
): Promise<Page<ImportSummary>> {
  const own = lab ? [(await openLab(ctx, actor, lab)).lab] : await labsOf(ctx, requireUser(actor));
  const labIds = own.map(({ id }) => id);
  const page = await paged(
    ctx.db
      .select({
        ...{ id: imports.id, createdAt: imports.createdAt, format: imports.format, runs: imports.runs },
        benchmark: { slug: benchmarks.slug, name: benchmarks.name },
        lab: { slug: labs.slug, name: labs.name },
      })
      .from(imports)
      .innerJoin(benchmarks, eq(benchmarks.id, imports.benchmarkId))
      .innerJoin(labs, eq(labs.id, imports.labId))
      .where(inArray(imports.labId, labIds))
      .orderBy(desc(imports.createdAt), imports.id),
    paging,
  );
  return { ...page, items: page.items.map((item) => ({ ...item, createdAt: item.createdAt.toISOString() })) };
}

/** The imported entries that the actor's labs have not published, newest first. */
export async function listPrivateEntries(ctx: Context, actor: Actor) {
  const labIds = (await labsOf(ctx, requireUser(actor))).map(({ id }) => id);
  return ctx.db
    .select({ id: entries.id, name: entries.name, benchmark: benchmarks.name })
    .from(entries)
    .innerJoin(benchmarks, eq(benchmarks.id, entries.benchmarkId))
    .where(
      and(
        inArray(entries.labId, labIds),
        eq(entries.provenance, "self-reported"),
        eq(entries.visibility, "private"),
      ),
    )
    .orderBy(desc(entries.createdAt), entries.name)
    .limit(IMPORT_LIMITS.labEntries);
}
