import {
  type AgentIdentity,
  ATIF_VERSION,
  type Part,
  type StepFacts,
  type StepLink,
  type StepSource,
  TOTALLED,
} from "@/lib/contracts/atif";
import { toUsd } from "@/lib/contracts/models";
import { type Fields, isFields } from "../json";
import { partValue } from "./parts";

export interface WholeStep {
  number: number;
  attempt: number;
  conversation: number;
  source: StepSource;
  link: StepLink | null;
  facts: StepFacts;
  parts: Part[];
}

/** ATIF lets only an agent's step have a model, reasoning, calls or metrics. Another's go under `extra`. */
export function atifStep(step: WholeStep, id = step.number): Fields {
  const { source, facts, parts } = step;
  const partOf = (kind: Part["kind"]) => parts.find((part) => part.kind === kind);
  const calls = callsOf(parts);
  const byAgent = source === "agent";
  const ofAgent = filled({
    model_name: facts.model,
    reasoning_content: partOf("reasoning")?.text,
    tool_calls: calls.length > 0 ? calls : undefined,
    metrics: filled({
      prompt_tokens: facts.promptTokens,
      completion_tokens: facts.completionTokens,
      cached_tokens: facts.cachedTokens,
      cost_usd: dollars(facts.costNanoUsd),
      extra: filled({ reasoning_tokens: facts.reasoningTokens, estimated: facts.estimated }),
    }),
  });
  const results = parts
    .filter(({ kind }) => kind === "result")
    .map(({ call, text: content }) =>
      byAgent && calls.some(({ tool_call_id }) => tool_call_id === call)
        ? { source_call_id: call, content }
        : { content, extra: filled({ source_call_id: call }) },
    );
  const [tools, extra] = [partOf("tools"), partOf("extra")].map((part) => part && partValue(part));
  return {
    step_id: id,
    timestamp: facts.at,
    source,
    message: partOf("message")?.text ?? "",
    ...(byAgent && ofAgent),
    observation: results.length > 0 ? { results } : undefined,
    is_copied_context: facts.copied,
    extra: {
      ...(isFields(extra) ? extra : { extra }),
      assay: {
        step: step.number,
        attempt: step.attempt,
        conversation: step.conversation,
        link: step.link ?? undefined,
        duration_ms: facts.durationMs,
        stop_reason: facts.stopReason,
        omitted_messages: facts.omitted,
        context_shortened: facts.shortened,
        only_changed_lines: facts.changedLines,
        inserted: facts.inserted,
        tools_offered: tools,
        ...(!byAgent && ofAgent),
      },
    },
  };
}

function callsOf(parts: Part[]) {
  const calls: { tool_call_id: string; function_name: string; arguments: Fields }[] = [];
  for (const part of parts) {
    if (part.kind === "call")
      calls.push({ tool_call_id: part.call ?? "", function_name: part.text, arguments: {} });
    const call = calls.at(-1);
    if (part.kind !== "argument" || !call) continue;
    const value = partValue(part);
    // ATIF needs an object, so a free-form tool's text is given a name.
    call.arguments =
      part.name === undefined && isFields(value)
        ? value
        : { ...call.arguments, [part.name ?? "input"]: value };
  }
  return calls;
}

export interface AtifHeader {
  sessionId: string;
  trajectoryId: string;
  agent: AgentIdentity;
  notes: string;
}

/** Yields a file's text, a step at a time. ATIF needs at least one. */
export async function* writeAtif(
  header: AtifHeader,
  steps: AsyncIterable<WholeStep>,
): AsyncGenerator<string> {
  const { name, version, model } = header.agent;
  const opening = {
    schema_version: ATIF_VERSION,
    session_id: header.sessionId,
    trajectory_id: header.trajectoryId,
    agent: { name, version, model_name: model },
    notes: header.notes,
  };
  yield `${JSON.stringify(opening).slice(0, -1)},"steps":[`;
  const totals: StepFacts = {};
  let count = 0;
  for await (const step of steps) {
    for (const key of TOTALLED) {
      const amount = step.facts[key];
      if (amount !== undefined) totals[key] = (totals[key] ?? 0) + amount;
    }
    yield `${count > 0 ? "," : ""}\n${JSON.stringify(atifStep(step, ++count))}`;
  }
  const final = {
    total_prompt_tokens: totals.promptTokens,
    total_completion_tokens: totals.completionTokens,
    total_cached_tokens: totals.cachedTokens,
    total_cost_usd: dollars(totals.costNanoUsd),
    total_steps: count,
  };
  yield `\n],"final_metrics":${JSON.stringify(final)}}\n`;
}

const dollars = (nanoUsd: number | undefined) => (nanoUsd === undefined ? undefined : toUsd(nanoUsd));

const filled = (fields: Fields) =>
  Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
