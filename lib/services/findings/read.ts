import { and, desc, eq } from "drizzle-orm";
import type { FindingKind, FindingOf } from "@/lib/contracts/findings";
import { findings } from "@/lib/db";
import type { Context } from "../context";

/** A run's findings of one kind, the newest for each key. The caller decides who may see them. */
export async function findingsOf<Kind extends FindingKind>(
  { db }: Context,
  runId: string,
  kind: Kind,
  key?: string,
): Promise<FindingOf<Kind>[]> {
  const rows = await db
    .selectDistinctOn([findings.key], { finding: findings.finding })
    .from(findings)
    .where(
      and(
        eq(findings.runId, runId),
        eq(findings.kind, kind),
        key === undefined ? undefined : eq(findings.key, key),
      ),
    )
    .orderBy(findings.key, desc(findings.id));
  return rows.map(({ finding }) => finding as FindingOf<Kind>);
}
