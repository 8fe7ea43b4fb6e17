import { modelNameOf } from "@/lib/contracts/models";
import type { Dialect } from "./apis/dialect";
import { serialize } from "./body";
import { sendMetered } from "./metered";
import type { Parts } from "./parts";
import { boundPrompt } from "./prompt";
import type { Provider, ProviderRoute } from "./provider";
import { LEAST_USEFUL_TOKENS, quoteFor } from "./quote";
import { readWholeReply } from "./relay";

/** Whether the model answers a tiny call of the gateway's own, which is reserved and charged like any other. */
export async function trialPasses(
  parts: Parts,
  dialect: Dialect,
  { model, gone }: ProviderRoute,
  provider: Provider,
): Promise<boolean> {
  const { budget } = parts;
  const body = {
    model: modelNameOf(model.id),
    [dialect.conversation]: [{ role: "user", content: "Say OK." }],
  };
  dialect.restrict(body, model.id, () => undefined);
  const output = { ...dialect.output(body, model.id), asked: LEAST_USEFUL_TOKENS };
  const { tokens } = boundPrompt(body, serialize(body).length, model);
  const quote = quoteFor({ model, output, hourCache: false, capNanoUsd: budget.cap }, tokens);
  const reservation = await budget.reserve(quote, gone);
  if (!reservation) return false;

  output.limitTo(reservation.limit);
  const reader = dialect.reader();
  const { outcome } = await sendMetered(parts, { model, reservation, reader, gone }, () =>
    provider.send(dialect.path, serialize(body), (reply) => readWholeReply(reply, reader, () => undefined)),
  );
  if (outcome.kind !== "served") return false;
  parts.noteOnce(
    `A call to ${model.id} keeps failing, so the gateway makes small calls to see if others do.`,
  );
  return true;
}
