import { randomInt } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { entries, labs, only, runs, submissions } from "@/lib/db";
import { sha256 } from "@/lib/formats/signature";
import type { UserActor } from "../actor";
import { audit } from "../audit";
import { holdEdition } from "../benchmarks/lock";
import { storeBundle } from "../bundles";
import type { Transaction } from "../context";
import { changeCutoff } from "../ledger/cutoff";
import { changeEmbargo } from "../ledger/embargo";
import { returnEntry } from "../ledger/withdrawals";
import { spend } from "../rate-limit";
import { ENTRY_IDENTITY } from "./identity";
import { planSubmission, type Agent } from "./plan";
import type { SubmissionTarget } from "./target";

/** Stores the agent, its entry and its queued runs. `by` is null for the portal's own submissions. */
export async function recordSubmission(
  ctx: Transaction,
  by: UserActor | null,
  asked: SubmissionTarget,
  agent: Agent,
  idempotencyKey: string | null,
): Promise<{ id: string; notices: string[] }> {
  const { lab, track, smoke, privateSource } = asked;
  const { bundle, manifest } = agent;
  // One at a time for a lab, so that a repeated key or a repeated agent always finds the first.
  await ctx.db.select({ id: labs.id }).from(labs).where(eq(labs.id, lab.id)).for("no key update");
  // A correction may have been applied during the upload.
  const benchmark = await holdEdition(ctx, asked.benchmark.slug);
  const target = { ...asked, benchmark };
  const request = [
    bundle.hash,
    track.id,
    target.private,
    smoke,
    ...(privateSource ? ["private source"] : []),
    ...(target.embargoUntil ? [{ embargoUntil: target.embargoUntil }] : []),
    ...(target.trainingCutoff ? [{ trainingCutoff: target.trainingCutoff }] : []),
  ];
  const requestHash = sha256(JSON.stringify(request));
  const earlier = await findByKey(ctx, lab.id, idempotencyKey, requestHash);
  if (earlier)
    return { id: earlier, notices: ["This Idempotency-Key was used before: nothing new was submitted."] };

  const plan = await planSubmission(ctx, target, agent);
  const { identity, pooled, tasks, runsPerTask, grant, notices } = plan;
  const { visibility, embargoUntil, trainingCutoff } = plan;
  const standing = { visibility, embargoUntil, trainingCutoff };
  if (!lab.unlimited) await spend(ctx, "submissions", lab.id);
  await storeBundle(ctx, bundle);

  const createdAt = ctx.clock.now();
  const entry = only(
    await ctx.db
      .insert(entries)
      .values({
        ...identity,
        benchmarkId: benchmark.id,
        name: manifest.name,
        description: manifest.description,
        provenance: "runner",
        ...standing,
        createdAt,
      })
      .onConflictDoUpdate({
        target: ENTRY_IDENTITY,
        // An entry that has taken part keeps what it has, which a publication may be changing right now.
        set: pooled ? { name: manifest.name } : standing,
      })
      .returning(),
  );
  if (pooled && !smoke) {
    await returnEntry(ctx, by, entry.id);
    if (target.embargoUntil) await changeEmbargo(ctx, by, entry.id, target.embargoUntil);
    if (trainingCutoff) await changeCutoff(ctx, by, pooled, trainingCutoff);
  }
  const { id } = only(
    await ctx.db
      .insert(submissions)
      .values({
        entryId: entry.id,
        editionId: benchmark.edition.id,
        labId: lab.id,
        userId: by?.userId,
        ...{ manifest, grant, privateSource, smoke, idempotencyKey, requestHash, createdAt },
      })
      .returning(),
  );

  const freshSeed = await seedsFor(ctx, entry.id);
  for (let number = 1; number <= runsPerTask; number++) {
    const run = { submissionId: id, number, status: "queued", dueAt: createdAt } as const;
    await ctx.db
      .insert(runs)
      .values(tasks.map((task) => ({ ...run, taskVersionId: task.versionId, seed: freshSeed() })));
  }
  await audit(ctx, by, "submission.created", id, {
    entry: entry.id,
    agentHash: bundle.hash,
    smoke,
    ...(privateSource && { privateSource }),
  });
  return { id, notices };
}

async function findByKey({ db }: Transaction, labId: string, key: string | null, requestHash: string) {
  if (key === null) return undefined;
  const [earlier] = await db
    .select()
    .from(submissions)
    .where(and(eq(submissions.labId, labId), eq(submissions.idempotencyKey, key)));
  if (earlier && earlier.requestHash !== requestHash) {
    throw new Refusal(
      "conflict",
      `This Idempotency-Key was used for submission ${earlier.id}, with another agent or other options.`,
    );
  }
  return earlier?.id;
}

/** Draws seeds that no run of the entry has had. They fit a signed 32-bit integer, which every library takes. */
async function seedsFor({ db }: Transaction, entryId: string): Promise<() => number> {
  const earlier = await db
    .select({ seed: runs.seed })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(eq(submissions.entryId, entryId));
  const used = new Set(earlier.map(({ seed }) => seed));
  return () => {
    let seed: number;
    do seed = randomInt(1, 2 ** 31);
    while (used.has(seed));
    used.add(seed);
    return seed;
  };
}
