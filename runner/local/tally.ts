import type { GradeNotes } from "@/lib/contracts/findings";
import type { ModelCall } from "@/lib/contracts/models";
import type { AgentEnd, RunnerEvent, Timings, Usage } from "@/lib/contracts/protocol";
import type { RawResults } from "@/lib/scoring/types";

const costOf = (calls: ModelCall[] = []) => calls.reduce((sum, call) => sum + call.costNanoUsd, 0);

/** What a run's events add up to, over all its attempts. */
export class EventTally {
  status: "graded" | "failed" | "infrastructure" = "infrastructure";
  detail: string | null = "The runner could not finish the attempt. Its disk may be full.";
  results: RawResults | null = null;
  notes: GradeNotes = {};
  agentEnd: AgentEnd | null = null;
  usage: Usage | null = null;
  timings: Timings = {};
  attempts = 0;
  readonly spentNanoUsd = { agent: 0, judges: 0 };

  note({ type, data }: RunnerEvent): void {
    if (type === "run.usage") {
      this.usage = data.usage;
      this.agentEnd = data.agentEnd ?? this.agentEnd;
      this.spentNanoUsd.agent += costOf(data.calls);
    }
    if (type === "run.charged") this.spentNanoUsd.judges += costOf(data.calls);
    if (type === "run.graded") [this.results, this.notes] = [data.results, data.notes ?? {}];
    if (type === "run.finished") {
      [this.status, this.detail] = [data.status, data.detail];
      for (const [step, ms] of Object.entries(data.timings))
        this.timings[step] = (this.timings[step] ?? 0) + ms;
    }
  }

  get gradingIsIncomplete(): boolean {
    return this.status === "infrastructure" && Boolean(this.detail?.startsWith("Grading incomplete"));
  }
}
