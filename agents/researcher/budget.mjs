import { callGateway } from "./gateway.mjs";
import { WRAP_UP } from "./prompts.mjs";
import { settings } from "./settings.mjs";

const { ASSAY_STATUS_URL, ASSAY_MODEL } = process.env;

let secondsAtStart;

/** The time is asked for and not worked out from the deadline, which moves whenever the run is paused. */
export async function readBudget() {
  const { secondsLeft, budgetUsd, spentUsd, models } = await callGateway(ASSAY_STATUS_URL);
  secondsAtStart ??= secondsLeft;
  const { maxInputTokens = Infinity, maxOutputTokens = Infinity } = models?.[ASSAY_MODEL] ?? {};

  const usdLeft = budgetUsd - spentUsd;
  const money = budgetUsd > 0 ? ` and $${usdLeft.toFixed(2)} of $${budgetUsd.toFixed(2)}` : "";
  const isLow =
    secondsLeft < settings.wrapUpAt * secondsAtStart ||
    (budgetUsd > 0 && usdLeft < settings.wrapUpAt * budgetUsd);
  return {
    secondsLeft,
    maxInputTokens,
    maxOutputTokens,
    line: `[${duration(secondsLeft)}${money} left.]${isLow ? ` ${WRAP_UP}` : ""}`,
  };
}

function duration(seconds) {
  if (seconds < 300) return `${Math.floor(seconds)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
