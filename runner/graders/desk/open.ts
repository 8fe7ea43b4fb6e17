import { setMaxListeners } from "node:events";
import { type PricedModel, providerOf } from "@/lib/contracts/models";
import { DirectGateway, type DirectOptions } from "../../gateway/direct";
import { Turns } from "../../turns";
import { askOn, roomForQuestion } from "./ask";
import { ModelLine } from "./line";
import type { Answer, Desk, Question } from "./types";

export interface DeskOptions extends DirectOptions {
  models: PricedModel[];
  parallel: number;
  signal: AbortSignal;
  /** Told whenever a question goes unanswered for lack of money. */
  onExhausted?(): void;
}

/** For a model that cannot be asked, so that a grader gets as far as hearing why. */
const NOMINAL_TOKENS = 100_000;

/** Questions that are still open when `work` ends are broken off. */
export async function useDesk<T>(options: DeskOptions, work: (desk: Desk) => Promise<T>): Promise<T> {
  const { models, upstreams, parallel, clock } = options;
  options.signal.throwIfAborted();
  const gateway = await DirectGateway.open(options);
  const closing = new AbortController();
  const signal = AbortSignal.any([options.signal, closing.signal]);
  setMaxListeners(0, signal);
  const parts = { gateway, clock, signal, note: (line: string) => options.note(line) };
  const lines = new Map(models.map((model) => [model.id, new ModelLine(model, parts)]));
  const seats = new Turns(parallel);
  const open = new Set<Promise<unknown>>();

  async function ask<Value>(question: Question<Value>): Promise<Answer<Value>> {
    const { model } = question;
    const line = lines.get(model);
    if (!line || !upstreams.has(providerOf(model))) {
      const detail = line
        ? `ASSAY_UPSTREAMS does not list ${providerOf(model)}.`
        : `${model} has no known price.`;
      return { ok: false, problem: "unavailable", detail };
    }
    const asked = seats.take(() => askOn(line, question), signal);
    open.add(asked);
    const answer = await asked.finally(() => open.delete(asked));
    if (!answer.ok && answer.problem === "budget") options.onExhausted?.();
    return answer;
  }

  try {
    return await work({
      ask,
      parallel,
      inputTokens(model) {
        const price = lines.get(model)?.model.price;
        return price ? roomForQuestion(price) : NOMINAL_TOKENS;
      },
      get spentNanoUsd() {
        return gateway.spentNanoUsd;
      },
    });
  } finally {
    closing.abort();
    await Promise.allSettled(open);
    await gateway.close();
  }
}
