import { existsSync } from "node:fs";
import { type AllowanceRequest, allowanceSchema } from "@/lib/contracts/grant";
import { toUsd } from "@/lib/contracts/models";
import { type Gateway, openGateway, settleGateway } from "../gateway";
import type { Transfers } from "../portal/transfers";
import type { Pauses } from "../sandboxes/pauses";
import type { Performance } from "./performance";
import { waitOutTrouble } from "./trouble";

/** How long an agent has to write its results, once it is told that its money is spent. */
const BUDGET_GRACE_SEC = 30;

export interface Models {
  gateway: Gateway;
  leftUsd: number;
  /** Whether a call has been refused for lack of money. */
  readonly exhausted: boolean;
  /** Aborted when the agent is to be stopped for that. */
  stop: AbortSignal;
}

const drawFrom = (transfers: Transfers) => (request: AllowanceRequest) =>
  transfers.ask("allowance", request, allowanceSchema);

/** The agent's gateway, if it was granted a model. Abort `over` before closing it. */
export async function openModels(
  performance: Performance,
  pauses: Pauses,
  over: AbortSignal,
  untilSec = () => performance.request.limits.timeSec,
): Promise<Models | null> {
  const { request, settings, kept, secrets, meter, logs, trajectory, clock } = performance;
  const { grant, limits } = request;
  if (!grant || grant.models.length === 0) return null;

  const transfers = performance.transfers.until(over);
  const allowance = drawFrom(transfers);
  const { ceilingNanoUsd } = await allowance({ wantNanoUsd: 0 });
  const stop = new AbortController();
  let exhausted = false;
  const gateway = await openGateway({
    grant,
    upstreams: settings.upstreams,
    async keys(fresh) {
      if (fresh) await secrets.load(transfers);
      return secrets.keys;
    },
    allowance,
    capUsd: limits.budgetUsd,
    dir: kept.gateway,
    clock,
    secondsLeft: () => Math.max(0, untilSec() - meter.usage.usedSec),
    onCall: (call) => meter.charge(call),
    onExchange: (exchange) => trajectory.record(exchange),
    onTrouble: waitOutTrouble(performance, pauses, over),
    onExhausted() {
      exhausted = true;
      logs.note(`The budget cannot pay for the agent's next call. It has ${BUDGET_GRACE_SEC} s to finish.`);
      void clock.sleep(BUDGET_GRACE_SEC * 1000, over).then(() => over.aborted || stop.abort());
    },
    note: (line) => logs.note(line),
  });
  return {
    gateway,
    leftUsd: toUsd(Math.max(0, ceilingNanoUsd - gateway.spentNanoUsd)),
    get exhausted() {
      return exhausted;
    },
    stop: stop.signal,
  };
}

/** Returns to the run what the attempt drew and did not spend. The portal takes this from a lost attempt too. */
export async function settleModels(
  { kept, meter, transfers }: Performance,
  signal: AbortSignal,
): Promise<void> {
  if (!existsSync(kept.gateway)) return;
  kept.markSettled();
  await settleGateway({
    dir: kept.gateway,
    allowance: drawFrom(transfers.until(signal)),
    onCall: (call) => meter.charge(call),
  });
}
