import { tasksOlderThan } from "@/lib/boards/cutoff";
import type { SubmissionCheck } from "@/lib/contracts/api/submitting";
import { effectiveLimits } from "@/lib/contracts/limits";
import { requireUser, type Actor } from "../actor";
import { describeRunTrack } from "../benchmarks/load";
import type { Context } from "../context";
import { canServe, needsOf, whyUnserved } from "../queue/needs";
import { onlineRunners } from "../runners/availability";
import { planSubmission, type Agent } from "./plan";
import { receiveAgent, type AgentUpload } from "./receive";
import type { SubmissionTarget } from "./target";

const FILES_SHOWN = 100;

export async function checkSubmission(
  ctx: Context,
  actor: Actor,
  upload: AgentUpload,
): Promise<SubmissionCheck> {
  return receiveAgent(ctx, requireUser(actor), upload, async (target, agent) => {
    const plan = await planSubmission(ctx, target, agent);
    const { hash, bytes, files } = agent.bundle;
    const dated = plan.tasks.map(({ slug, spec }) => ({ slug, paperDate: spec.paper?.date ?? undefined }));
    return {
      manifest: agent.manifest,
      agentHash: hash,
      bytes,
      fileCount: files.length,
      files: files.slice(0, FILES_SHOWN).map(({ path, bytes }) => ({ path, bytes })),
      lab: { slug: target.lab.slug, name: target.lab.name },
      benchmark: { slug: target.benchmark.slug, name: target.benchmark.name },
      track: describeRunTrack(target.track),
      runCount: plan.tasks.length * plan.runsPerTask,
      visibility: plan.visibility,
      embargoUntil: plan.embargoUntil?.toISOString() ?? null,
      trainingCutoff: plan.trainingCutoff,
      cutoffLaterThan: plan.trainingCutoff ? tasksOlderThan(plan.trainingCutoff, dated) : [],
      otherEntries: plan.otherEntries,
      sandboxed: plan.identity.sandboxed,
      existingEntry: plan.existingEntry,
      grant: plan.grant,
      maxCostUsd: plan.maxCostUsd,
      notices: [...plan.notices, ...(await whyItWouldWait(ctx, target, agent, plan))],
    };
  });
}

/** Says so if the runners that are online lack something that these runs need, such as their provider. */
async function whyItWouldWait(
  ctx: Context,
  { track }: SubmissionTarget,
  { manifest }: Agent,
  { tasks, grant, identity }: Awaited<ReturnType<typeof planSubmission>>,
): Promise<string[]> {
  const online = await onlineRunners(ctx);
  if (online.length === 0) return [];
  const { limits } = describeRunTrack(track);
  const unserved = tasks
    .map(({ spec }) =>
      needsOf({
        limits: effectiveLimits(limits, spec),
        task: spec,
        manifest,
        grant,
        sandboxed: identity.sandboxed,
      }),
    )
    .filter((needs) => !online.some((runner) => canServe(runner, needs)));
  return [...new Set(unserved.map((needs) => whyUnserved(needs, online, [])))];
}
