import { Refusal } from "@/lib/contracts/errors";
import type { Context } from "../context";
import { logFailure } from "../outages";
import { onlineRunners } from "../runners/availability";

export async function getHealth(ctx: Context) {
  const online = await onlineRunners(ctx).catch((cause: unknown) => {
    logFailure(ctx, cause, "The database does not answer");
    throw new Refusal("unavailable", "The database does not answer.", { cause, retryAfterSec: 2 });
  });
  return { status: "ok" as const, runners: online.length };
}
