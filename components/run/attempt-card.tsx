import { counted } from "@/lib/contracts/amounts";
import type { RunView } from "@/lib/contracts/api/runs";
import type { GpuUse } from "@/lib/contracts/gpus";
import { formatMegabytes } from "../board/track-limits";
import { Fact, Facts } from "../ui/facts";
import { formatDuration, formatShare } from "../ui/format";
import { inertText } from "../ui/inert-text";
import { Time } from "../ui/time";

type Attempt = RunView["attempts"][number];

const STATES: Record<Attempt["state"], string> = {
  offered: "Offered to a runner",
  accepted: "Being set up",
  started: "Under way",
  graded: "Graded",
  failed: "Failed",
  infrastructure: "Ended, through no fault of the agent’s",
  lost: "Its runner went silent",
  cancelled: "Cancelled",
};

const ENDINGS: Record<NonNullable<Attempt["agentEnd"]>["reason"], string> = {
  finished: "Finished",
  crashed: "Crashed",
  "time-limit": "Stopped at the time limit",
  "memory-limit": "Stopped at the memory limit",
  "disk-limit": "Stopped at the disk limit",
  "budget-limit": "Stopped at its budget",
};

const STEPS = [
  ["fetchMs", "fetching"],
  ["setupMs", "set-up"],
  ["agentMs", "agent"],
  ["saveMs", "saving"],
  ["gradeMs", "grading"],
] as const;

function describeUsage({ cpuSec, peakMemoryMb, diskMb }: NonNullable<Attempt["usage"]>): string {
  const parts = [
    cpuSec !== null && `${formatDuration(cpuSec * 1000)} of CPU`,
    peakMemoryMb !== null && `${formatMegabytes(peakMemoryMb)} of memory at most`,
    diskMb !== null && `${formatMegabytes(diskMb)} of disk`,
  ];
  return parts.filter(Boolean).join(", ") || "Not measured";
}

function describeGpu({ model, memoryMb, driver, meanUtilization, peakMemoryMb }: GpuUse): string {
  const use = [
    meanUtilization !== null && `${formatShare(meanUtilization)} busy on average`,
    peakMemoryMb !== null && `${formatMegabytes(peakMemoryMb)} of its memory at most`,
  ];
  return `${model}, ${formatMegabytes(memoryMb)}, driver ${driver}: ${use.filter(Boolean).join(", ") || "use not measured"}`;
}

export function AttemptCard({ attempt }: { attempt: Attempt }) {
  const { agentEnd, usage, timings, sandbox, deliveries, refusals } = attempt;
  return (
    <article className="card space-y-3 p-4">
      <h3 className="text-sm font-semibold">
        Attempt {attempt.number}: {attempt.waiting ? "Waiting for its job to start" : STATES[attempt.state]}
        {attempt.gradeOnly && " (grading only)"}
      </h3>
      <Facts>
        {attempt.detail && <Fact name="Reason">{inertText(attempt.detail)}</Fact>}
        {agentEnd && (
          <Fact name="Agent">
            {ENDINGS[agentEnd.reason]} after {formatDuration(agentEnd.durationMs)}
            {agentEnd.reason === "crashed" &&
              agentEnd.exitCode !== null &&
              `, with exit code ${agentEnd.exitCode}`}
          </Fact>
        )}
        <Fact name="Runner">
          {attempt.runner}
          {sandbox && (sandbox === "none" ? ", with no sandbox" : `, in ${sandbox}`)}
        </Fact>
        {attempt.startedAt && (
          <Fact name="Started">
            <Time at={attempt.startedAt} seconds />
          </Fact>
        )}
        {attempt.restarts > 0 && (
          <Fact name="Restarts">It went on after {counted(attempt.restarts, "restart")} of its runner</Fact>
        )}
        {usage && <Fact name="Used">{describeUsage(usage)}</Fact>}
        {usage?.gpus?.map((gpu) => (
          <Fact key={gpu.uuid} name="GPU">
            {describeGpu(gpu)}
          </Fact>
        ))}
        {timings && STEPS.some(([step]) => step in timings) && (
          <Fact name="Steps">
            {STEPS.flatMap(([step, name]) =>
              timings[step] === undefined ? [] : `${name} ${formatDuration(timings[step])}`,
            ).join(", ")}
          </Fact>
        )}
        {deliveries.length > 0 && (
          <Fact name="Deliveries">
            <Messages
              of={deliveries.map(({ status, error, ...sent }) => ({
                ...sent,
                outcome: [status && `answered ${status}`, error].filter(Boolean).join(": "),
              }))}
            />
          </Fact>
        )}
        {refusals.length > 0 && (
          <Fact name="Refused">
            <Messages of={refusals.map(({ reason, ...received }) => ({ ...received, outcome: reason }))} />
          </Fact>
        )}
      </Facts>
    </article>
  );
}

function Messages({ of }: { of: { type: string; at: string; outcome: string }[] }) {
  return (
    <ul className="space-y-1">
      {of.map(({ type, at, outcome }, index) => (
        <li key={index}>
          <code>{type}</code> {outcome}{" "}
          <span className="text-xs text-muted">
            <Time at={at} seconds />
          </span>
        </li>
      ))}
    </ul>
  );
}
