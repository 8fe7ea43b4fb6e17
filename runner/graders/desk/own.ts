import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { isLoopback } from "@/lib/contracts/address";
import { Refusal } from "@/lib/contracts/errors";
import type { Allowance, AllowanceRequest } from "@/lib/contracts/grant";
import type { JudgesAccess } from "@/lib/contracts/graders/judges";
import { type Price, type PricedModel, providerOf, toNanoUsd } from "@/lib/contracts/models";
import { usualKeyName } from "@/lib/contracts/secrets";
import { ownModelSettings } from "@/lib/env";
import { isFree, priceOf } from "@/lib/formats/grant";
import { SHIPPED_PRICES } from "@/lib/formats/prices";
import { systemClock } from "../../clock";
import { useDesk } from "./open";
import type { Desk } from "./types";

/** For a server on this machine. */
const UNPRICED: Price = { input: 0, output: 0, maxInputTokens: 8192, maxOutputTokens: 2048 };

type Prices = Record<string, Price>;

/** A model at the price given, or the shipped one. It refuses one that has no address or no price. */
export function ownPrice(id: string, prices: Prices = {}, settings = ownModelSettings()): PricedModel {
  const provider = providerOf(id);
  const address = settings.upstreams.get(provider);
  if (!address)
    throw new Refusal(
      "invalid",
      `The address of ${id} is not known. Set ASSAY_UPSTREAMS=${provider}=ADDRESS.`,
    );
  const known = [
    ...Object.entries(prices).map(([id, price]) => ({ id, price })),
    ...SHIPPED_PRICES,
    ...(isLoopback(new URL(address).hostname) ? [{ id, price: UNPRICED }] : []),
  ];
  return priceOf(id, known, "Name one of the shipped list, or one that this machine serves.");
}

/** What a portal would hand over, with the keys of the environment. */
export function ownJudges(ids: string[], prices: Prices = {}, settings = ownModelSettings()): JudgesAccess {
  const models = ids.map((id) => ownPrice(id, prices, settings));
  const keys: JudgesAccess["keys"] = {};
  for (const model of models) {
    const provider = providerOf(model.id);
    const key = settings.keyOf(provider);
    if (key) keys[provider] = key;
    else if (!isFree(model))
      throw new Refusal("invalid", `Set ${usualKeyName(provider)} to ask ${model.id}.`);
  }
  return { models, keys };
}

/** With no other attempt to share it, all of the budget is granted at once. */
export const ownAllowance =
  (budgetUsd: number) =>
  ({ spentNanoUsd = toNanoUsd(budgetUsd) }: AllowanceRequest): Allowance => ({
    grantedNanoUsd: spentNanoUsd,
    ceilingNanoUsd: spentNanoUsd,
  });

interface OwnDesk {
  models: string[];
  budgetUsd: number;
  parallel: number;
  prices?: Prices;
  signal?: AbortSignal;
  note?: (line: string) => void;
}

/** A desk with no portal, on the keys of whoever runs the command. */
export async function withOwnDesk<T>(own: OwnDesk, work: (desk: Desk) => Promise<T>): Promise<T> {
  const settings = ownModelSettings();
  const { models, keys } = ownJudges(own.models, own.prices, settings);
  const dir = await mkdtemp(path.join(tmpdir(), "assay-desk-"));
  try {
    return await useDesk(
      {
        ...{ models, dir, upstreams: settings.upstreams, clock: systemClock },
        keys: () => Promise.resolve(keys),
        allowance: (request) => Promise.resolve(ownAllowance(own.budgetUsd)(request)),
        capUsd: own.budgetUsd,
        parallel: own.parallel,
        signal: own.signal ?? new AbortController().signal,
        onCall: () => Promise.resolve(),
        note: own.note ?? (() => undefined),
      },
      work,
    );
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
