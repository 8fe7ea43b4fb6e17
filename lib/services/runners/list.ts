import { isNull } from "drizzle-orm";
import type { RunnerView } from "@/lib/contracts/api/runners";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { runners } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { paged } from "../paging";
import { isOnline } from "./availability";

export async function listRunners(ctx: Context, actor: Actor, paging: Paging): Promise<Page<RunnerView>> {
  requireMaintainer(actor);
  const { id, name, local, url, slots, sandbox, advice, lastSeenAt } = runners;
  const page = await paged(
    ctx.db
      .select({
        id,
        name,
        local,
        url,
        slots,
        sandbox,
        advice,
        lastSeenAt,
        online: isOnline(ctx).mapWith(Boolean),
      })
      .from(runners)
      .where(isNull(runners.revokedAt))
      .orderBy(runners.name),
    paging,
  );
  return {
    ...page,
    items: page.items.map((runner) => ({
      ...runner,
      online: Boolean(runner.online),
      lastSeenAt: runner.lastSeenAt?.toISOString() ?? null,
    })),
  };
}
