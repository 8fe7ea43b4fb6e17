import type { SubmissionCheck } from "@/lib/contracts/api/submitting";
import { requireUser, type Actor } from "../actor";
import { describeRunTrack } from "../benchmarks/load";
import type { Context } from "../context";
import { planSubmission } from "./plan";
import { receiveAgent, type AgentUpload } from "./receive";

const FILES_SHOWN = 100;

export async function checkSubmission(
  ctx: Context,
  actor: Actor,
  upload: AgentUpload,
): Promise<SubmissionCheck> {
  return receiveAgent(ctx, requireUser(actor), upload, async (target, agent) => {
    const plan = await planSubmission(ctx, target, agent);
    const { hash, bytes, files } = agent.bundle;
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
      sandboxed: plan.identity.sandboxed,
      existingEntry: plan.existingEntry,
      notices: plan.notices,
    };
  });
}
