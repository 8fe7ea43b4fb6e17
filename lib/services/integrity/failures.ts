import { failureRates } from "@/lib/boards/review";
import type { FailureRates } from "@/lib/contracts/api/integrity";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { FAILURE_MODES, type FailureMode } from "@/lib/contracts/failure-modes";
import { isCounted } from "@/lib/contracts/status";
import { runTags } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { getBoard } from "../boards/get";
import { transact, type Context } from "../context";
import { openRun } from "../runs/access";
import { placeOf } from "./subject";

export async function tagRun(ctx: Context, actor: Actor, id: string, given: { modes: FailureMode[] | null }) {
  const by = requireMaintainer(actor);
  const opened = await openRun(ctx, actor, id);
  const { run, entry } = opened;
  if (!isCounted(run.status))
    throw new Refusal(
      "conflict",
      `Only a run that was graded, has failed or was disqualified can be tagged. This one is ${run.status}.`,
    );
  const modes = given.modes && FAILURE_MODES.filter((mode) => given.modes?.includes(mode));
  return transact(ctx, async (ctx) => {
    await ctx.db
      .insert(runTags)
      .values({ runId: id, entryId: entry.id, modes, userId: by.userId, createdAt: ctx.clock.now() });
    await audit(ctx, by, "run.tagged", id, { ...placeOf(opened), modes });
    return DONE;
  });
}

/** From the public board, so that no private entry shows in it. */
export const getFailureRates = async (ctx: Context, slug: string): Promise<FailureRates> =>
  failureRates((await getBoard(ctx, slug, {})).entries);
