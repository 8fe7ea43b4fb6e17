import { and, eq, isNull } from "drizzle-orm";
import type { AgendaCounts } from "@/lib/contracts/agenda";
import { corrections, runners } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { listCuratedTasks } from "../drafts/list";
import { countWaiting } from "../integrity/queue";
import { listQueue } from "../queue/list";
import { isOnline } from "../runners/availability";

const NO_ITEMS = { limit: 0, offset: 0 };

export async function getAgenda(ctx: Context, actor: Actor): Promise<AgendaCounts> {
  requireMaintainer(actor);
  const { counts } = await listCuratedTasks(ctx, actor, NO_ITEMS);
  const { flagged, replies } = await countWaiting(ctx);
  const { total, unserved, stalled } = await listQueue(ctx, actor, NO_ITEMS);
  return {
    proposals: counts.proposed,
    drafts: counts.draft + counts.checked,
    corrections: await ctx.db.$count(corrections, eq(corrections.state, "open")),
    flagged,
    replies,
    queued: total,
    unserved,
    held: stalled.filter(({ status }) => status === "infrastructure").length,
    runners: await ctx.db.$count(runners, isNull(runners.revokedAt)),
    online: await ctx.db.$count(runners, and(isNull(runners.revokedAt), isOnline(ctx))),
  };
}
