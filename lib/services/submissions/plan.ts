import { and, eq } from "drizzle-orm";
import type { AgentManifest } from "@/lib/contracts/agent";
import { Refusal } from "@/lib/contracts/errors";
import { effectiveLimits } from "@/lib/contracts/limits";
import { toNanoUsd, toUsd } from "@/lib/contracts/models";
import { entries } from "@/lib/db";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { describeRunTrack } from "../benchmarks/load";
import { hasTakenPart } from "../boards/listing";
import type { Context } from "../context";
import { requireJudges } from "../judging/check";
import { checkQuota } from "../queue/quota";
import { admit } from "../rules/admit";
import { missingSandbox } from "../runners/availability";
import { grantFor } from "../secrets/grant";
import { checkGpus } from "./check-gpus";
import { checkSource } from "./source";
import { planStanding } from "./standing";
import type { SubmissionTarget } from "./target";

export interface Agent {
  bundle: FrozenBundle;
  manifest: AgentManifest;
  notices: string[];
}

/** What submitting would do. The check shows it and the submission follows it, so the two cannot disagree. */
export async function planSubmission(ctx: Context, target: SubmissionTarget, agent: Agent) {
  const { bundle, manifest } = agent;
  const { edition } = target.benchmark;
  const runsPerTask = target.smoke ? 1 : target.benchmark.runsPerTask;
  const tasks = target.smoke ? edition.tasks.slice(0, 1) : edition.tasks;
  const { limits } = describeRunTrack(target.track);
  checkGpus(target.track, tasks);
  const specs = tasks.map(({ spec }) => spec);
  await requireJudges(ctx, target.benchmark.judgeLabId, specs, "submit");
  const notices = [...agent.notices, ...checkSource(target, agent, tasks)];
  const { grant, ...granted } = await grantFor(ctx, target.lab.id, manifest, limits);
  notices.push(...granted.notices);
  const seconds = tasks.reduce((sum, { spec }) => sum + effectiveLimits(limits, spec).timeSec, 0);
  await checkQuota(ctx, target.lab, seconds * runsPerTask);

  const advice = await missingSandbox(ctx);
  if (advice !== null) {
    if (![bundle, ...tasks].every(({ hash }) => ctx.policy.bundled.has(hash))) {
      throw new Refusal(
        "conflict",
        `No runner has a sandbox, so only the bundled agents can run, unchanged and on the bundled tasks. ${advice}`,
      );
    }
    notices.push(
      "No runner has a sandbox, so this entry is marked unsandboxed and is never pooled with sandboxed runs.",
    );
  }

  const identity = {
    labId: target.lab.id,
    trackId: target.track.id,
    agentHash: bundle.hash,
    model: manifest.model ?? "",
    sandboxed: advice === null,
  };
  const [existing] = await ctx.db
    .select({ entry: entries, tookPart: hasTakenPart(ctx).mapWith(Boolean) })
    .from(entries)
    .where(
      and(
        eq(entries.labId, identity.labId),
        eq(entries.trackId, identity.trackId),
        eq(entries.agentHash, identity.agentHash),
        eq(entries.model, identity.model),
        eq(entries.sandboxed, identity.sandboxed),
      ),
    );

  const pooled = existing?.tookPart ? existing.entry : undefined;
  const standing = await planStanding(ctx, target, agent, pooled);
  notices.push(...standing.notices);
  await admit(ctx, { ...target, newEntries: pooled ? 0 : 1 });

  return {
    ...standing,
    identity,
    pooled,
    existingEntry: pooled?.id ?? null,
    tasks,
    runsPerTask,
    grant,
    maxCostUsd: grant?.models.length ? toUsd(toNanoUsd(limits.budgetUsd) * tasks.length * runsPerTask) : 0,
    notices,
  };
}
