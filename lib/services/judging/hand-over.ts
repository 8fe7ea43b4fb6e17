import type { JudgesAccess } from "@/lib/contracts/graders/judges";
import { providerOf } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import { attemptEnded, holdLease } from "../attempts/hold-lease";
import { lockAttempt } from "../attempts/lifecycle";
import { transact, type Context } from "../context";
import { listPrices } from "../prices/list";
import type { SignedRequest } from "../runners/authenticate";
import { recordSent } from "../secrets/hand-over";
import { openSecrets } from "../secrets/stored";
import { judgingOf } from "./grader";

/** To the runner that holds a live attempt of a task which models judge: those models' keys alone, and today's prices. */
export async function handOverJudges(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
): Promise<JudgesAccess> {
  const { run, runner } = await holdLease(ctx, request, attemptId);
  const { named, labId } = await judgingOf(ctx, run);
  const models = (await listPrices(ctx)).flatMap(({ id, price }) =>
    named.includes(id) ? { id, price } : [],
  );
  if (labId === null) return { models, keys: {} };

  return transact(ctx, async (ctx) => {
    if ((await lockAttempt(ctx, attemptId))!.attempt.endedAt) throw attemptEnded();
    const providers = [...new Set(models.map(({ id }) => providerOf(id)))];
    const stored = await openSecrets(ctx, labId, providers.map(usualKeyName));
    const keys: JudgesAccess["keys"] = {};
    for (const provider of providers) {
      const key = stored.get(usualKeyName(provider));
      if (key) keys[provider] = key;
    }
    const to = { attempt: attemptId, runner: runner.id, judging: true };
    await recordSent(ctx, labId, Object.keys(keys).map(usualKeyName), to);
    return { models, keys };
  });
}
