import { and, eq, isNull } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { MAX_POLLED_MESSAGES, pollRequestSchema, type PollReply } from "@/lib/contracts/polling";
import { messages } from "@/lib/db";
import { sign } from "@/lib/formats/signature";
import { transact, type Context } from "../context";
import { authenticateRequest, parseSignedBody, type SignedRequest } from "../runners/authenticate";
import { secretsOf } from "../runners/secrets";
import { isWorthDelivering, outcomeOf, recordDelivery, selectMessages } from "./record";

/** The ring for a message that another portal queued can be lost on its way here. */
const LOOK_AGAIN_MS = 1000;

/** Takes a runner's answers to its last messages, and holds the request until there are more. */
export async function pollMessages(
  ctx: Context,
  request: SignedRequest,
  body: Uint8Array,
  hungUp: AbortSignal,
): Promise<PollReply> {
  const { runner, bodySha256 } = await authenticateRequest(ctx, request);
  const { answers, waitSec } = parseSignedBody(pollRequestSchema, body, bodySha256);
  for (const answer of answers) await takeAnswer(ctx, runner.id, answer);

  const { bell } = ctx.queue;
  const deadline = performance.now() + waitSec * 1000;
  while (!bell.closed) {
    const leftMs = deadline - performance.now();
    const { rung, stop } = bell.listen(runner.id, Math.max(Math.min(leftMs, LOOK_AGAIN_MS), 0));
    try {
      const messages = await waitingFor(ctx, runner.id);
      if (messages.length > 0 || leftMs <= 0 || hungUp.aborted) return { messages };
      await rung;
    } finally {
      stop();
    }
  }
  throw new Refusal("unavailable", "The portal is stopping.", { retryAfterSec: 1 });
}

const undeliveredTo = (runnerId: string) =>
  and(eq(messages.runnerId, runnerId), isNull(messages.deliveredAt));

function takeAnswer(ctx: Context, runnerId: string, { id, status }: { id: string; status: number }) {
  return transact(ctx, async (ctx) => {
    const [message] = await ctx.db
      .select()
      .from(messages)
      .where(and(eq(messages.id, id), undeliveredTo(runnerId)))
      .for("no key update");
    if (message) await recordDelivery(ctx, message, outcomeOf(status));
  });
}

async function waitingFor(ctx: Context, runnerId: string): Promise<PollReply["messages"]> {
  const found = await selectMessages(ctx)
    .where(and(undeliveredTo(runnerId), isWorthDelivering(ctx)))
    // A cancel goes ahead of a request of the same moment, which may be waiting for its slot.
    .orderBy(messages.createdAt, messages.type)
    .limit(MAX_POLLED_MESSAGES);
  return found.map(({ message: { id, body }, runner }) => ({
    headers: sign(secretsOf(ctx, runner), id, ctx.clock.now(), body),
    body,
  }));
}
