import { and, eq } from "drizzle-orm";
import { counted } from "@/lib/contracts/amounts";
import type { NewSubmission } from "@/lib/contracts/api/submissions";
import { Refusal } from "@/lib/contracts/errors";
import { entries, labs, only, runs, submissions } from "@/lib/db";
import { insertMany } from "@/lib/db/insert-many";
import { sha256 } from "@/lib/formats/signature";
import { requireUser, roleIn, type Actor, type UserActor } from "../actor";
import { dispatch } from "../attempts/dispatch";
import { reservedSec } from "../attempts/limits";
import { audit } from "../audit";
import { pinnedTask, type Track } from "../benchmarks/load";
import { holdEdition } from "../benchmarks/lock";
import { hasTakenPart } from "../boards/listing";
import { transact, type Context, type Transaction } from "../context";
import { requireJudges } from "../judging/check";
import { returnEntry } from "../ledger/withdrawals";
import { checkQuota } from "../queue/quota";
import { spend } from "../rate-limit";
import { admit } from "../rules/admit";
import { grantFor } from "../secrets/grant";
import { openSubmission } from "./access";
import { checkGpus } from "./check-gpus";
import { goesOn, runsToExtend, tracksExtending, whyNotExtend, type Extendable } from "./extensions";
import { getSubmission } from "./get";
import { ENTRY_IDENTITY } from "./identity";

/** Makes a new submission, for an entry of its own. The first entry and its runs are not touched. */
export async function extendSubmission(
  ctx: Context,
  actor: Actor,
  id: string,
  { track }: { track?: string },
): Promise<NewSubmission> {
  const user = requireUser(actor);
  const made = await transact(ctx, (ctx) => recordExtension(ctx, user, id, track));
  await dispatch(ctx);
  return { ...(await getSubmission(ctx, user, made.id)), notices: made.notices };
}

async function recordExtension(ctx: Transaction, user: UserActor, firstId: string, slug: string | undefined) {
  const { labId, manifest, privateSource } = (await openSubmission(ctx, user, firstId)).submission;
  if ((await roleIn(ctx, user, labId)) === null)
    throw new Refusal("forbidden", "Only the lab that made a submission can extend it, as it pays.");
  // As for any submission: one at a time for a lab.
  const lab = only(await ctx.db.select().from(labs).where(eq(labs.id, labId)).for("no key update"));
  // Read under the lock, as its embargo may have just been put off.
  const first = await openSubmission(ctx, user, firstId);
  const benchmark = await holdEdition(ctx, first.benchmark.slug);
  const track = chooseExtension(first.track, await tracksExtending(ctx, first.track), slug);
  const earlier = await runsToExtend(ctx, first, track);
  const obstacle = whyNotExtend(first, earlier);
  if (obstacle) throw new Refusal("conflict", obstacle);

  const { edition, judgeLabId } = benchmark;
  const going = earlier.filter(goesOn);
  const tasks = going.map(({ run }) => pinnedTask(edition, run.taskVersionId));
  checkGpus(track, tasks);
  const specs = tasks.map(({ spec }) => spec);
  await requireJudges(ctx, judgeLabId, specs, "submit");
  const reserved = tasks.map(({ spec }) => reservedSec(track.limits!, first.track.limits, spec));
  const { name, agentHash, model, sandboxed, visibility, embargoUntil, trainingCutoff } = first.entry;
  const itsEntry = and(
    ...[eq(entries.labId, labId), eq(entries.trackId, track.id), eq(entries.agentHash, agentHash!)],
    ...[eq(entries.model, model), eq(entries.sandboxed, sandboxed), hasTakenPart(ctx)],
  );
  const pooled = (await ctx.db.$count(entries, itsEntry)) > 0;
  await admit(ctx, { benchmark, lab, track, newEntries: pooled ? 0 : 1 });
  await checkQuota(
    ctx,
    lab,
    reserved.reduce((sum, seconds) => sum + seconds),
  );
  if (!lab.unlimited) await spend(ctx, "submissions", labId);
  const { grant, notices } = await grantFor(ctx, labId, manifest, track.limits!);

  const createdAt = ctx.clock.now();
  const entry = only(
    await ctx.db
      .insert(entries)
      .values({ ...first.entry, id: undefined, trackId: track.id, createdAt })
      .onConflictDoUpdate({
        target: ENTRY_IDENTITY,
        // An entry that has taken part keeps what it has: more runs must not end its embargo.
        set: pooled ? { name } : { name, visibility, embargoUntil, trainingCutoff },
      })
      .returning(),
  );
  await returnEntry(ctx, user, entry.id);
  const { id } = only(
    await ctx.db
      .insert(submissions)
      .values({
        ...{ entryId: entry.id, editionId: edition.id, labId, userId: user.userId },
        ...{ manifest, grant, privateSource, smoke: false, createdAt },
        requestHash: sha256(JSON.stringify([firstId, track.id])),
      })
      .returning(),
  );
  await insertMany(ctx.db, runs, extendedRuns(earlier, id, createdAt));
  await audit(ctx, user, "submission.extended", id, { from: firstId, track: track.slug });

  const others = earlier.filter(({ run }) => run.submissionId !== firstId).length;
  const stopped = earlier.length - going.length;
  const more = [
    entry.visibility !== visibility &&
      `These runs join the entry on "${track.slug}", which stays ${entry.visibility}.`,
    others > 0 && `It includes ${counted(others, "run")} from the entry's other submissions.`,
    stopped > 0 &&
      `${counted(stopped, "run")} left nothing to go on from, and will count as failed here too.`,
  ];
  return { id, notices: [...notices, ...more.filter((notice) => notice !== false)] };
}

function chooseExtension(base: Track, choices: Track[], slug: string | undefined): Track {
  if (choices.length === 0) throw new Refusal("conflict", `No track extends the track "${base.slug}".`);
  const [track, ...rest] = choices.filter((track) => slug === undefined || track.slug === slug);
  if (track && rest.length === 0) return track;
  const known = choices.map((track) => track.slug).join(", ");
  throw new Refusal("invalid", `Name one of the tracks that extend "${base.slug}": ${known}.`);
}

function extendedRuns(earlier: Extendable, submissionId: string, now: Date): (typeof runs.$inferInsert)[] {
  const numbers = new Map<string, number>();
  return earlier.map((item) => {
    const { id, taskVersionId, seed, status } = item.run;
    const number = (numbers.get(taskVersionId) ?? 0) + 1;
    numbers.set(taskVersionId, number);
    const run = { submissionId, taskVersionId, number, seed, extendsRunId: id };
    if (goesOn(item)) return { ...run, status: "queued", dueAt: now };
    return {
      ...run,
      status: status === "disqualified" ? status : "failed",
      detail: "The run that it extends left nothing to go on from.",
      finishedAt: now,
    };
  });
}
