import { costNanoUsd, type ModelCall, type PricedModel } from "@/lib/contracts/models";
import { NO_TOKENS, type Reader } from "./apis/dialect";
import type { Reservation } from "./budget";
import type { Charge } from "./journal";
import type { Parts } from "./parts";
import type { RelayOutcome } from "./relay";

type Books = Pick<Parts, "journal" | "noteOnce">;

interface Sending {
  model: PricedModel;
  reservation: Reservation;
  reader: Reader;
  gone: AbortSignal;
}

/** Sends a call under its reservation, and books what came of it. `call` is null if it cost nothing. */
export async function sendMetered(
  parts: Books,
  sending: Sending,
  send: () => Promise<RelayOutcome>,
): Promise<{ outcome: RelayOutcome; call: ModelCall | null }> {
  const { journal } = parts;
  const { model, reservation, gone } = sending;
  let call: ModelCall | null = null;
  try {
    gone.throwIfAborted();
    const id = journal.begin(model.id, reservation.nanoUsd);
    const outcome = await send();
    if (outcome.kind === "refused" || outcome.kind === "unreachable") journal.free(id);
    else call = journal.charge(id, chargeFor(parts, sending, outcome.kind === "served" && outcome.complete));
    return { outcome, call };
  } finally {
    reservation.end(call?.costNanoUsd ?? 0);
  }
}

function chargeFor(parts: Books, sending: Sending, complete: boolean): Charge {
  const { id: model, price } = sending.model;
  const { nanoUsd, outputTokens } = sending.reservation;
  const tokens = sending.reader.tokens();
  if (tokens && complete) {
    const cost = costNanoUsd(price, tokens);
    if (cost > nanoUsd)
      parts.noteOnce(`A call to ${model} used more than its limits allow. Check the limits in its price.`);
    return { model, tokens, costNanoUsd: cost, estimated: false };
  }
  const most = tokens ? costNanoUsd(price, { ...tokens, output: outputTokens }) : nanoUsd;
  parts.noteOnce(
    `${model} did not say what a call used. Such a call is charged the most that it could cost.`,
  );
  return { model, tokens: tokens ?? NO_TOKENS, costNanoUsd: most, estimated: true };
}
