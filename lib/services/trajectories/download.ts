import { Readable } from "node:stream";
import { trajectoryTexts as texts } from "@/lib/db";
import { atifStep, type WholeStep, writeAtif } from "@/lib/formats/atif/write";
import { type Actor, notFound } from "../actor";
import type { Context } from "../context";
import { openTrajectory, type Trajectory } from "./describe";
import { groups, joinParts, readSteps, textsOf, windows } from "./scan";

const ORIGINS = {
  gateway: "Recorded by Assay's model gateway, from the calls that passed through it.",
  agent: "The agent's own account, as Assay read it. Nothing in it has been checked.",
};

export async function downloadTrajectory(
  ctx: Context,
  actor: Actor,
  runId: string,
  { account, conversation }: { account?: string; conversation?: number },
) {
  const { trajectory, entry } = await openTrajectory(ctx, actor, runId, account);
  const { kind, agent, conversations, notices } = trajectory.summary;
  if ((conversation ?? 1) > conversations) throw notFound(conversation ? "conversation" : "trajectory");
  const mixed = conversations > 1 && !conversation;
  const name = `${runId}-${trajectory.account}${conversation ? `-conversation-${conversation}` : ""}`;
  const header = {
    sessionId: runId,
    trajectoryId: name,
    agent: agent ?? {
      name: entry.name,
      version: entry.agentHash ?? "unknown",
      model: entry.model || undefined,
    },
    notes: [
      ORIGINS[kind],
      ...(mixed
        ? ["It has several conversations. Each step names its own in extra.assay.conversation."]
        : []),
      ...notices,
    ].join(" "),
  };
  async function* steps() {
    for await (const window of windows(ctx, trajectory, { conversation }, { from: 0 }))
      for await (const { numbers } of groups(ctx, trajectory, window))
        yield* await whole(ctx, trajectory, numbers);
  }
  const stream = Readable.from(inChunks(writeAtif(header, steps())), { objectMode: false });
  return { name: `trajectory-${name}.json`, stream };
}

export async function downloadStep(
  ctx: Context,
  actor: Actor,
  { id: runId, step: number }: { id: string; step: number },
  account: string | undefined,
) {
  const { trajectory } = await openTrajectory(ctx, actor, runId, account);
  const [step] = await whole(ctx, trajectory, [number]);
  if (!step) throw notFound("step");
  return {
    name: `step-${runId}-${trajectory.account}-${number}.json`,
    text: `${JSON.stringify(atifStep(step))}\n`,
  };
}

async function whole(ctx: Context, { id }: Trajectory, numbers: number[]): Promise<WholeStep[]> {
  const pieces = await ctx.db
    .select({ step: texts.step, label: texts.label, text: texts.text })
    .from(texts)
    .where(textsOf(id, numbers))
    .orderBy(texts.step, texts.part, texts.piece);
  const parts = joinParts(numbers, pieces);
  return (await readSteps(ctx, id, numbers)).map((step) => ({ ...step, parts: parts.get(step.number)! }));
}

/** A write for each step would cost more than making it. */
async function* inChunks(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let chunk = "";
  for await (const text of texts) {
    if ((chunk += text).length < 64 * 1024) continue;
    yield chunk;
    chunk = "";
  }
  if (chunk) yield chunk;
}
