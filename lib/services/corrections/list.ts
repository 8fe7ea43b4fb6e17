import { and, desc, eq } from "drizzle-orm";
import type { CorrectionQuery, CorrectionSummary } from "@/lib/contracts/api/corrections";
import type { Page } from "@/lib/contracts/api/shared";
import { benchmarks, corrections } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { paged } from "../paging";
import { selectCorrections, summarizeCorrection } from "./stored";

export async function listCorrections(
  ctx: Context,
  actor: Actor,
  { benchmark, state, ...paging }: CorrectionQuery,
): Promise<Page<CorrectionSummary>> {
  requireMaintainer(actor);
  const chosen = and(
    benchmark === undefined ? undefined : eq(benchmarks.slug, benchmark),
    state === undefined ? undefined : eq(corrections.state, state),
  );
  const page = await paged(selectCorrections(ctx).where(chosen).orderBy(desc(corrections.position)), paging);
  return { ...page, items: page.items.map(summarizeCorrection) };
}
