import { and, desc, eq, exists, inArray, isNotNull, isNull, or } from "drizzle-orm";
import type { MessageView } from "@/lib/contracts/api/queue";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { deliveries, messages } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { paged } from "../paging";
import { selectMessages } from "./record";

const TRIES_SHOWN = 20;

export async function listMessages(
  ctx: Context,
  actor: Actor,
  { runner, trouble, ...paging }: Paging & { runner?: string; trouble?: boolean },
): Promise<Page<MessageView>> {
  requireMaintainer(actor);
  const failed = ctx.db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(eq(deliveries.messageId, messages.id), isNotNull(deliveries.error)));
  const which = and(
    runner ? eq(messages.runnerId, runner) : undefined,
    trouble ? or(isNull(messages.deliveredAt), exists(failed)) : undefined,
  );
  const page = await paged(
    selectMessages(ctx).where(which).orderBy(desc(messages.createdAt), messages.id),
    paging,
  );
  const ids = page.items.map(({ message }) => message.id);
  const allTries = await ctx.db
    .select()
    .from(deliveries)
    .where(inArray(deliveries.messageId, ids))
    .orderBy(deliveries.id);

  const items = page.items.map(({ message, runner, runId, worthDelivering }): MessageView => {
    const tries = allTries.filter(({ messageId }) => messageId === message.id);
    return {
      id: message.id,
      type: message.type,
      runner: { id: runner.id, name: runner.name },
      run: runId,
      attempt: message.attemptId,
      state: message.deliveredAt ? "delivered" : worthDelivering ? "waiting" : "dropped",
      canRedeliver: worthDelivering,
      createdAt: message.createdAt.toISOString(),
      tryCount: tries.length,
      tries: tries
        .slice(-TRIES_SHOWN)
        .map(({ createdAt, status, error }) => ({ at: createdAt.toISOString(), status, error })),
    };
  });
  return { ...page, items };
}
