import { desc, inArray, sql } from "drizzle-orm";
import { type RunFlag, type Scan } from "@/lib/contracts/flags";
import { SEVERITIES } from "@/lib/contracts/status";
import { flags, scans } from "@/lib/db";
import type { Context } from "../context";

/** For a query of `flags`: whether its run's newest scan still raises it. */
export const isCurrentFlag = sql<boolean>`("flags"."detector" = 'inspector' or coalesce((
  select newest.flag_ids @> to_jsonb("flags"."id") from scans newest
  where newest.run_id = "flags"."run_id" order by newest.id desc limit 1), true))`;

/** The gravest first. The caller decides who may see them. */
export async function flagsOf({ db }: Context, runIds: string[]): Promise<RunFlag[]> {
  const rows = await db
    .select({ flag: flags, current: isCurrentFlag })
    .from(flags)
    .where(inArray(flags.runId, runIds))
    .orderBy(flags.id);
  return rows
    .map(({ flag: { id, runId, detector, severity, summary, evidence, createdAt }, current }) => ({
      ...{ id, runId, detector, severity, summary, evidence, current },
      raisedAt: createdAt.toISOString(),
    }))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

/** Each run's newest scan. A run that has had none is missing. */
export async function scansOf({ db }: Context, runIds: string[]): Promise<Map<string, Scan>> {
  const rows = await db
    .selectDistinctOn([scans.runId])
    .from(scans)
    .where(inArray(scans.runId, runIds))
    .orderBy(scans.runId, desc(scans.id));
  return new Map(
    rows.map(({ runId, coverage, createdAt }) => [runId, { coverage, scannedAt: createdAt.toISOString() }]),
  );
}
