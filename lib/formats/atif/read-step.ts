import {
  type Part,
  STEP_SOURCES,
  type StepFacts,
  type StepSource,
  stepTimeSchema,
} from "@/lib/contracts/atif";
import { toNanoUsd } from "@/lib/contracts/models";
import { fieldsOf, listOf, nameOf } from "../json";
import { callParts, written } from "./parts";

export interface ReadStep {
  source: StepSource;
  facts: StepFacts;
  parts: Part[];
  /** The ids of the embedded trajectories that it handed work to. */
  delegates: string[];
}

/** Takes what it can of a step. Null only if it does not say who spoke. */
export function readStep(value: unknown): ReadStep | null {
  const step = fieldsOf(value);
  const source = STEP_SOURCES.find((source) => source === step.source);
  if (!source) return null;
  const metrics = fieldsOf(step.metrics);
  const results = listOf(fieldsOf(step.observation).results).map(fieldsOf);
  const texts: Part[] = [
    { kind: "reasoning", text: textOf(step.reasoning_content) },
    { kind: "message", text: textOf(step.message) },
  ];
  const extra: Part[] = Object.keys(fieldsOf(step.extra)).length
    ? [{ kind: "extra", ...written(step.extra) }]
    : [];
  return {
    source,
    facts: {
      at: timeOf(step.timestamp),
      model: nameOf(step.model_name) ?? undefined,
      promptTokens: amountOf(metrics.prompt_tokens),
      cachedTokens: amountOf(metrics.cached_tokens),
      completionTokens: amountOf(metrics.completion_tokens),
      costNanoUsd: amountOf(metrics.cost_usd, toNanoUsd),
      copied: step.is_copied_context === true || undefined,
    },
    parts: [
      ...texts.filter(({ text }) => text !== ""),
      ...listOf(step.tool_calls)
        .map(fieldsOf)
        .flatMap((call) =>
          callParts(nameOf(call.tool_call_id) ?? "", nameOf(call.function_name) ?? "", call.arguments),
        ),
      ...results.map((result): Part => ({
        kind: "result",
        call: nameOf(result.source_call_id) ?? undefined,
        text: textOf(result.content),
      })),
      ...extra,
    ],
    delegates: results
      .flatMap((result) => listOf(result.subagent_trajectory_ref))
      .flatMap((reference) => nameOf(fieldsOf(reference).trajectory_id) ?? []),
  };
}

/** Python also takes a space before the time, and a zone with no colon. */
function timeOf(value: unknown): string | undefined {
  const time = nameOf(value)
    ?.replace(" ", "T")
    .replace(/([+-]\d\d)(\d\d)$/, "$1:$2");
  return stepTimeSchema.safeParse(time).data;
}

function amountOf(value: unknown, toUnits: (value: number) => number = Math.round): number | undefined {
  const amount = toUnits(Number(nameOf(value) ?? NaN));
  return Number.isSafeInteger(amount) && amount >= 0 ? amount : undefined;
}

/** An image or a sound is named, and never fetched. */
function textOf(content: unknown): string {
  if (!Array.isArray(content)) return written(content ?? "").text;
  return content
    .map((part: unknown) => {
      const { type, text, source } = fieldsOf(part);
      const path = nameOf(fieldsOf(source).path);
      if (path) return `[${nameOf(type) ?? "file"}: ${path}]`;
      return typeof text === "string" ? text : written(part).text;
    })
    .join("\n");
}
