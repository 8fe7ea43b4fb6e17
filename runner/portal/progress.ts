import type { Finding } from "@/lib/contracts/findings";
import type { LogSource, RunnerEvent, RunRequest, Usage } from "@/lib/contracts/protocol";

/** How far an attempt has come, as its spooled events tell. It is what a restarted runner goes on from. */
export class AttemptProgress {
  started = false;
  agentEnded = false;
  graded = false;
  finished = false;
  restarts = 0;
  madeCalls = false;
  hasSpent = false;
  /** The last that was reported. */
  usage: Usage | null = null;
  readonly findings: Finding[] = [];
  readonly logs = { sequence: 0, bytes: {} as Partial<Record<LogSource, number>> };

  constructor(private readonly request: Pick<RunRequest, "workspace">) {}

  get phase(): "preparing" | "running" | "grading" {
    if (!this.started) return "preparing";
    return this.agentEnded || this.request.workspace ? "grading" : "running";
  }

  note({ type, data }: RunnerEvent): void {
    if (type === "run.started") this.started = true;
    if (type === "run.found") this.findings.push(data.finding);
    if (type === "run.charged") this.madeCalls = true;
    if (type === "run.graded") this.graded = true;
    if (type === "run.finished") this.finished = true;
    if (type === "run.resumed" && data.after === "restart") this.restarts++;
    if (type === "run.log") {
      this.logs.sequence = data.sequence + 1;
      this.logs.bytes[data.source] = (this.logs.bytes[data.source] ?? 0) + Buffer.byteLength(data.text);
    }
    if (type === "run.usage") {
      this.usage = data.usage;
      this.agentEnded ||= data.agentEnd !== undefined;
      this.madeCalls ||= data.calls !== undefined;
      this.hasSpent ||= data.calls?.some(({ costNanoUsd }) => costNanoUsd > 0) ?? false;
    }
  }
}
