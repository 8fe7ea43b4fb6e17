import { existsSync } from "node:fs";
import { type AllowanceRequest, allowanceSchema } from "@/lib/contracts/grant";
import type { ModelGrader } from "@/lib/contracts/graders";
import { judgesAccessSchema } from "@/lib/contracts/graders/judges";
import type { ModelCall } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import type { Performance } from "../../attempt/performance";
import { settleGateway } from "../../gateway";
import { useDesk } from "./open";
import type { Desk } from "./types";

const accounts = ({ kept, transfers, reporter }: Performance, signal: AbortSignal) => ({
  dir: kept.desk,
  allowance: (request: AllowanceRequest) =>
    transfers
      .until(signal)
      .ask("judge-allowance", { ...request, exhausted: kept.deskExhausted }, allowanceSchema),
  onCall: (call: ModelCall) => reporter.emit("run.charged", { calls: [call] }),
});

/** An attempt's desk, which the benchmark's lab pays for. Only one may be open at a time. */
export async function withDesk<T>(
  performance: Performance,
  grader: Pick<ModelGrader, "budget_usd" | "parallel">,
  work: (desk: Desk) => Promise<T>,
): Promise<T> {
  const { transfers, secrets, settings, clock, signal, logs, kept } = performance;
  const closed = new AbortController();
  const over = AbortSignal.any([signal, closed.signal]);
  const fetchAccess = async () => {
    const access = await transfers.until(over).ask("judges", null, judgesAccessSchema);
    for (const [provider, key] of Object.entries(access.keys))
      secrets.scrubber.add({ [usualKeyName(provider)]: key });
    return access;
  };
  try {
    const { models, keys } = await fetchAccess();
    return await useDesk(
      {
        ...accounts(performance, over),
        ...{ models, clock, signal },
        keys: async (fresh) => (fresh ? (await fetchAccess()).keys : keys),
        upstreams: settings.upstreams,
        capUsd: grader.budget_usd,
        parallel: grader.parallel,
        note: (line) => logs.note(line),
        onExhausted: () => kept.deskExhausted || kept.markDeskExhausted(),
      },
      work,
    );
  } finally {
    closed.abort();
  }
}

/** Returns what the attempt drew for its judges and did not spend. The portal takes this from a lost attempt too. */
export async function settleDesk(performance: Performance, signal: AbortSignal): Promise<void> {
  if (existsSync(performance.kept.desk)) await settleGateway(accounts(performance, signal));
}
