import { and, eq, gte, isNotNull, isNull, like, lt, not, or, sql, type SQL } from "drizzle-orm";
import type { Act, AuditQuery } from "@/lib/contracts/api/audit";
import type { Page } from "@/lib/contracts/api/shared";
import { auditLog, entries } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { loadBenchmark } from "../benchmarks/load";
import { DAY_SEC, type Context } from "../context";
import { paged } from "../paging";
import { pathOf } from "./paths";
import { byMaintainer, onBenchmark, onEntries, selectActs, type ActRow } from "./rows";
import { actorName, noteOf, SENTENCES, sentenceOf } from "./sentences";

/** The parts of actions before the dot, to filter by. */
export const ACT_KINDS = [...new Set(Object.keys(SENTENCES).map((action) => action.split(".")[0]!))].sort();

const AUTHORS: Record<AuditQuery["by"], SQL | undefined> = {
  maintainers: byMaintainer,
  labs: and(isNotNull(auditLog.userId), not(byMaintainer)),
  portal: isNull(auditLog.userId),
  anyone: undefined,
};

function describeAct(row: ActRow): Act {
  const { act, by, maintainer, benchmark } = row;
  return {
    ...{ id: act.id, at: act.createdAt.toISOString(), action: act.action },
    sentence: sentenceOf(by ? actorName(by) : "The portal", row),
    ...{ note: noteOf(row), path: pathOf(row), benchmark, public: row.shown },
    by: by && { id: by.id, name: actorName(by), maintainer },
    ...{ subject: act.subject, detail: act.detail },
  };
}

export async function listActs(ctx: Context, actor: Actor, query: AuditQuery): Promise<Page<Act>> {
  requireMaintainer(actor);
  const { by, person, benchmark, action, subject, from, to } = query;
  const filters = [
    AUTHORS[by],
    person && eq(auditLog.userId, person),
    benchmark && onBenchmark(await loadBenchmark(ctx, benchmark)),
    action && or(eq(auditLog.action, action), like(auditLog.action, `${action}.%`)),
    subject && or(eq(auditLog.subject, subject), onEntries(eq(sql`${entries.id}::text`, subject))),
    from && gte(auditLog.createdAt, new Date(from)),
    to && lt(auditLog.createdAt, new Date(Date.parse(to) + DAY_SEC * 1000)),
  ];
  const page = await paged(selectActs(ctx, and(...filters.map((filter) => filter || undefined))), query);
  return { ...page, items: page.items.map(describeAct) };
}
