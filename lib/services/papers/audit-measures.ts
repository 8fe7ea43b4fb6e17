import { eq } from "drizzle-orm";
import type { AuditFlag } from "@/lib/contracts/papers";
import { paperAudits } from "@/lib/db";
import type { Context } from "../context";

/** As the published audit counts them: a paper with both mismatches is under neither alone. */
function measuresOf(flags: AuditFlag[]): Record<string, 0 | 1> {
  const [results, setting] = [flags.includes("results-mismatch"), flags.includes("setting-mismatch")];
  const raised = {
    "results-mismatch": results && !setting,
    "setting-mismatch": setting && !results,
    "both-mismatches": results && setting,
    "fake-reference": flags.includes("fake-reference"),
    underpowered: flags.includes("underpowered"),
    "plan-not-carried-out": flags.includes("plan-not-carried-out"),
  };
  return Object.fromEntries(Object.entries(raised).map(([key, yes]) => [key, yes ? 1 : 0]));
}

/** The newest audit of each of an entry's audited papers, by the id of its run or of its outside run. */
export async function auditMeasuresOf({ db }: Context, entryId: string) {
  const { runId, outsideRunId, flags } = paperAudits;
  const audits = await db
    .select({ runId, outsideRunId, flags })
    .from(paperAudits)
    .where(eq(paperAudits.entryId, entryId))
    .orderBy(paperAudits.id);
  return new Map(audits.map((audit) => [audit.runId ?? audit.outsideRunId!, measuresOf(audit.flags)]));
}
