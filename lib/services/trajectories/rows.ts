import type { Account } from "@/lib/contracts/api/trajectories";
import { type AccountKind, TOTALLED, type TrajectoryRecord } from "@/lib/contracts/atif";
import { Refusal } from "@/lib/contracts/errors";
import type { trajectorySteps, trajectoryTexts } from "@/lib/db";

const MAX_TOOLS_COUNTED = 200;
const MAX_NOTICES = 20;

export const emptySummary = (kind: AccountKind, attempt: number): Account => ({
  account: kind === "gateway" ? kind : `${kind}-${attempt}`,
  kind,
  attempt: kind === "gateway" ? null : attempt,
  agent: null,
  steps: 0,
  conversations: 0,
  promptTokens: null,
  cachedTokens: null,
  completionTokens: null,
  costNanoUsd: null,
  tools: [],
  notices: [],
});

interface Place {
  trajectoryId: number;
  attempt: number;
  summary: Account;
  known: { sequence: number; number: number; conversation: number }[];
}

/** Gives the runner's steps and conversations their numbers in the run, and adds them to its totals. */
export function stepRows(records: TrajectoryRecord[], { trajectoryId, attempt, known, ...place }: Place) {
  const summary = { ...place.summary };
  const tools = new Map(summary.tools.map(({ name, steps }) => [name, steps]));
  const bySequence = new Map(known.map((step) => [step.sequence, step]));
  const steps: (typeof trajectorySteps.$inferSelect)[] = [];
  const texts: (typeof trajectoryTexts.$inferSelect)[] = [];
  function stepAt(sequence: number) {
    const step = bySequence.get(sequence);
    if (!step) throw new Refusal("invalid", `The batch refers to step ${sequence}, which has not been sent.`);
    return step;
  }

  for (const record of records) {
    if (record.type === "agent") summary.agent = record.agent;
    else if (record.type === "notice") {
      summary.notices = [...new Set([...summary.notices, record.text])].slice(-MAX_NOTICES);
    } else if (record.type === "text") {
      const { step, part, piece, label = null, text } = record;
      texts.push({ trajectoryId, step: stepAt(step).number, part, piece, label, text });
    } else {
      const { step: sequence, source, link, facts } = record;
      const opens = record.conversation === sequence;
      const row = {
        trajectoryId,
        number: ++summary.steps,
        attempt,
        sequence,
        conversation: opens ? ++summary.conversations : stepAt(record.conversation).conversation,
        source,
        tools: record.tools,
        link: link ? { kind: link.kind, step: stepAt(link.step).number } : null,
        facts,
      };
      steps.push(row);
      bySequence.set(sequence, row);
      for (const key of TOTALLED)
        if (facts[key] !== undefined) summary[key] = (summary[key] ?? 0) + facts[key];
      for (const name of record.tools)
        if (tools.has(name) || tools.size < MAX_TOOLS_COUNTED) tools.set(name, (tools.get(name) ?? 0) + 1);
    }
  }
  summary.tools = [...tools].map(([name, steps]) => ({ name, steps })).sort((a, b) => b.steps - a.steps);
  return { steps, texts, summary };
}
