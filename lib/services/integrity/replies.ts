import { and, eq, sql } from "drizzle-orm";
import { MAX_REPLIES } from "@/lib/contracts/api/integrity";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { rulingReplies } from "@/lib/db";
import { requireMaintainer, requireUser, roleIn, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { notifyLab } from "../notices/notify";
import { openRun } from "../runs/access";
import { lockRun } from "../runs/settle";
import { standingRuling, whyNoRuling } from "./rulings";
import { placeOf } from "./subject";

/** For a query of `runs`: the lab has the last word on the ruling that stands. */
export const awaitsAnswer = sql<boolean>`("runs"."status" = 'disqualified' and coalesce((
  select from_lab from ruling_replies
  where run_id = "runs"."id" and ruling_id = (select max(id) from flag_rulings where run_id = "runs"."id")
  order by id desc limit 1
), false))`;

export const repliesTo = ({ db }: Context, rulingId: number) =>
  db.$count(rulingReplies, and(eq(rulingReplies.rulingId, rulingId), eq(rulingReplies.fromLab, true)));

/** The caller says whom they speak for, as a maintainer may also belong to the lab. */
export async function replyToRuling(
  ctx: Context,
  actor: Actor,
  id: string,
  { text, as }: { text: string; as: "lab" | "maintainer" },
) {
  const fromLab = as === "lab";
  const by = fromLab ? requireUser(actor) : requireMaintainer(actor);
  const opened = await openRun(ctx, actor, id);
  if (fromLab && (await roleIn(ctx, actor, opened.entry.labId)) === null)
    throw new Refusal(
      "forbidden",
      'Only the run\'s lab can reply. A maintainer answers with "as": "maintainer".',
    );
  return transact(ctx, async (ctx) => {
    const run = (await lockRun(ctx, id))!;
    const ruling = await standingRuling(ctx, run);
    if (!ruling) throw new Refusal("conflict", whyNoRuling(run));
    const replies = await repliesTo(ctx, ruling.id);
    if (fromLab && replies >= MAX_REPLIES)
      throw new Refusal(
        "conflict",
        `A lab can reply ${MAX_REPLIES} times to one disqualification, and yours has.`,
      );
    if (!fromLab && replies === 0)
      throw new Refusal("conflict", "The lab has not replied, so there is nothing to answer.");
    await ctx.db.insert(rulingReplies).values({
      runId: id,
      rulingId: ruling.id,
      fromLab,
      text,
      userId: by.userId,
      createdAt: ctx.clock.now(),
    });
    const kind = fromLab ? "replied" : "answered";
    await notifyLab(ctx, { runId: id, kind });
    await audit(ctx, by, fromLab ? "ruling.replied" : "ruling.answered", id, placeOf(opened));
    return DONE;
  });
}
