import { eq } from "drizzle-orm";
import { messageOf } from "@/lib/contracts/errors";
import { messages } from "@/lib/db";
import { sign } from "@/lib/formats/signature";
import { transact, type Context } from "../context";
import { polls } from "../runners/availability";
import { secretsOf, type Runner } from "../runners/secrets";
import { outcomeOf, recordDelivery, selectMessages, type Message, type DeliveryOutcome } from "./record";

const TIMEOUT_MS = 10_000;

/** One try. Resolves to whether the message is done with: delivered, left to be fetched, or no longer worth it. */
export async function deliverMessage(ctx: Context, id: string): Promise<boolean> {
  const [found] = await selectMessages(ctx).where(eq(messages.id, id));
  if (!found?.worthDelivering || found.message.deliveredAt) return true;
  const { message, runner } = found;
  if (polls(runner)) {
    ctx.queue.bell.ring(runner.id);
    return true;
  }

  const outcome = await post(ctx, runner, message);
  await transact(ctx, (ctx) => recordDelivery(ctx, message, outcome));
  if (outcome.error !== null)
    ctx.log.warn({ runner: runner.name, messageId: id, ...outcome }, "A delivery failed");
  return outcome.error === null;
}

async function post(ctx: Context, runner: Runner, { id, body }: Message): Promise<DeliveryOutcome> {
  if (runner.url === null) return { status: null, error: "The runner has not said where it is." };
  try {
    const response = await ctx.fetch(runner.url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...sign(secretsOf(ctx, runner), id, ctx.clock.now(), body),
      },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return outcomeOf(response.status);
  } catch (error) {
    // Labs read this, so it holds the kind of failure and not the runner's address.
    const code = (error as { cause?: { code?: unknown } }).cause?.code;
    return {
      status: null,
      error: `The runner could not be reached: ${typeof code === "string" ? code : messageOf(error)}`,
    };
  }
}
