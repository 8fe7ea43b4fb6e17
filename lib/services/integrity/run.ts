import { eq } from "drizzle-orm";
import { MAX_REPLIES, type RunReviewView } from "@/lib/contracts/api/integrity";
import { FLAG_RAISERS } from "@/lib/contracts/flags";
import { runTags } from "@/lib/db";
import { isMaintainer, roleIn, type Actor } from "../actor";
import type { Context } from "../context";
import { scansOf } from "../detectors/read";
import { openRun } from "../runs/access";
import { revisionOf, withGradeIds } from "./entry-runs";
import { reviewedFlags } from "./flags";
import { describeRunMarks, newestTags } from "./marks";
import { recordOf } from "./record";
import { repliesTo } from "./replies";
import { standingRuling } from "./rulings";

/**
 * A flag that no person has confirmed is no accusation, so only maintainers see it. Its lab does not either: it could
 * otherwise try agents until the detectors fall silent.
 */
export async function getRunReview(ctx: Context, actor: Actor, id: string): Promise<RunReviewView> {
  const opened = await openRun(ctx, actor, id);
  const { run, entry, canManage } = opened;
  const maintainer = isMaintainer(actor);
  const { audited, heldOut } = await describeRunMarks(ctx, opened);
  const record = await recordOf(ctx, id);
  const lastMark = record.findLast(({ act }) => act === "audited" || act === "unaudited");
  const flags = await reviewedFlags(ctx, [id]);
  const confirmed = flags.filter(({ state }) => state === "confirmed");
  const ruling = await standingRuling(ctx, run);
  const inLab = (await roleIn(ctx, actor, entry.labId)) !== null;

  return {
    audit: audited ? "audited" : lastMark?.act === "audited" ? "lapsed" : "none",
    failures: (await newestTags(ctx, eq(runTags.runId, id))).get(id) ?? null,
    record: record.map((item) => {
      const withheld = heldOut && (item.act === "replied" || item.act === "answered");
      return canManage ? item : { ...item, by: null, text: withheld ? null : item.text };
    }),
    confirmed: FLAG_RAISERS.filter((detector) => confirmed.some((flag) => flag.detector === detector)),
    flags: maintainer ? flags : canManage ? confirmed.map((flag) => ({ ...flag, decision: null })) : [],
    scan: maintainer ? ((await scansOf(ctx, [id])).get(id) ?? null) : null,
    revision: maintainer ? revisionOf(await withGradeIds(ctx, [run])) : null,
    canDecide: maintainer && !opened.submission.trial,
    canReply: inLab && ruling !== undefined && (await repliesTo(ctx, ruling.id)) < MAX_REPLIES,
  };
}
