import { and, eq, ne } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { formatUtc } from "@/lib/contracts/format-time";
import { entries } from "@/lib/db";
import { isEntered } from "../boards/listing";
import type { Context } from "../context";
import { checkCutoff, refuseEarlier } from "../ledger/cutoff";
import { checkEmbargo } from "../ledger/embargo";
import type { Entry } from "../ledger/tally";
import { wouldReturn } from "../ledger/withdrawals";
import type { Agent } from "./plan";
import type { SubmissionTarget } from "./target";

/** Who will see the entry, and what its ledger will say. `pooled` is the entry that these runs join, if any. */
export async function planStanding(
  ctx: Context,
  target: SubmissionTarget,
  { manifest }: Agent,
  pooled: Entry | undefined,
) {
  const declared = target.trainingCutoff ?? manifest.training_cutoff;
  if (manifest.training_cutoff && declared !== manifest.training_cutoff) {
    throw new Refusal(
      "invalid",
      `The training cut-off is given as ${declared}, and agent.toml says ${manifest.training_cutoff}. Give only one.`,
    );
  }
  if (declared) checkCutoff(ctx, declared);
  if (target.embargoUntil) checkEmbargo(ctx, target.embargoUntil);
  const asked = { embargoUntil: target.embargoUntil ?? null, trainingCutoff: declared ?? null };
  const otherEntries = await ctx.db.$count(
    entries,
    and(
      eq(entries.benchmarkId, target.benchmark.id),
      eq(entries.labId, target.lab.id),
      isEntered(ctx),
      pooled && ne(entries.id, pooled.id),
    ),
  );
  if (!pooled) {
    const visibility = target.private ? ("private" as const) : ("public" as const);
    return { visibility, ...asked, otherEntries, notices: [] };
  }

  const { visibility, embargoUntil, trainingCutoff } = pooled;
  if (target.smoke) return { visibility, embargoUntil, trainingCutoff, otherEntries, notices: [] };
  if (target.private && visibility === "public") {
    throw new Refusal(
      "conflict",
      "Your lab's entry for this agent is already public, and new runs are added to it, so they cannot be private.",
    );
  }
  // What agent.toml says was taken when the entry was made, and may have been corrected since.
  if (target.trainingCutoff) refuseEarlier(trainingCutoff, target.trainingCutoff);
  const until = asked.embargoUntil ?? embargoUntil;
  const notices = [
    "Your lab has submitted this agent before. These runs are added to that entry; none is replaced.",
    (await wouldReturn(ctx, pooled.id)) &&
      "That entry is withdrawn. It comes back with all its earlier runs.",
    !target.private &&
      visibility === "private" &&
      !until &&
      "That entry is private, and stays so until you publish it.",
    until &&
      visibility === "private" &&
      `That entry, with all its runs, becomes public at ${formatUtc(until)}.`,
  ];
  return {
    ...{ visibility, embargoUntil: until, otherEntries },
    trainingCutoff: target.trainingCutoff ?? trainingCutoff ?? asked.trainingCutoff,
    notices: notices.filter((notice) => typeof notice === "string"),
  };
}
