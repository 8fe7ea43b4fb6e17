import { and, desc, eq, gt, inArray, isNull, sql } from "drizzle-orm";
import type { RunnerView } from "@/lib/contracts/api/runners";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { attempts, runners } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { DAY_SEC, secondsFromNow, type Context } from "../context";
import { paged } from "../paging";
import { briefsOf } from "../queue/list";
import { isOnline, polls } from "./availability";

const FAULT_DAYS = 7;
const FAULTS_SHOWN = 5;

export async function listRunners(ctx: Context, actor: Actor, paging: Paging): Promise<Page<RunnerView>> {
  requireMaintainer(actor);
  const page = await paged(
    ctx.db
      .select({ runner: runners, online: isOnline(ctx).mapWith(Boolean) })
      .from(runners)
      .where(isNull(runners.revokedAt))
      .orderBy(runners.name),
    paging,
  );
  const live = await ctx.db
    .select()
    .from(attempts)
    .where(isNull(attempts.endedAt))
    .orderBy(attempts.createdAt);
  const briefs = await briefsOf(
    ctx,
    live.map(({ runId }) => runId),
  );

  const items: RunnerView[] = [];
  for (const { runner, online } of page.items) {
    const { id, name, local, url, slots, sandbox, advice, protocol, version } = runner;
    const { gpus, scheduler, providers, freeDiskMb, drained, draining } = runner;
    items.push({
      ...{ id, name, local, url, slots, sandbox, advice, protocol, version },
      ...{ gpus, scheduler, providers, freeDiskMb, drained, draining },
      online: Boolean(online),
      polls: polls(runner),
      lastSeenAt: runner.lastSeenAt?.toISOString() ?? null,
      holds: live
        .filter(({ runnerId }) => runnerId === id)
        .map(({ runId, createdAt, gpus }) => ({
          run: briefs.get(runId)!,
          since: createdAt.toISOString(),
          gpus: gpus ?? [],
        })),
      ...(await recentFaults(ctx, id)),
    });
  }
  return { ...page, items };
}

async function recentFaults(ctx: Context, runnerId: string) {
  const found = await ctx.db
    .select({
      run: attempts.runId,
      at: attempts.endedAt,
      detail: attempts.detail,
      total: sql`count(*) over ()`.mapWith(Number),
    })
    .from(attempts)
    .where(
      and(
        eq(attempts.runnerId, runnerId),
        inArray(attempts.state, ["lost", "infrastructure"]),
        eq(attempts.handedBack, false),
        gt(attempts.endedAt, secondsFromNow(ctx, -FAULT_DAYS * DAY_SEC)),
      ),
    )
    .orderBy(desc(attempts.endedAt))
    .limit(FAULTS_SHOWN);
  return {
    faultCount: found[0]?.total ?? 0,
    faults: found.map(({ run, at, detail }) => ({ run, at: at!.toISOString(), detail })),
  };
}
