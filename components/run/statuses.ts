import type { RunStatus } from "@/lib/contracts/status";

interface Described {
  name: string;
  sign: string;
  tone: "quiet" | "live" | "done" | "alarm";
  means: string;
}

export const STATUSES: Record<RunStatus, Described> = {
  queued: { name: "Queued", sign: "○", tone: "quiet", means: "It is waiting for a free runner." },
  running: { name: "Running", sign: "●", tone: "live", means: "The agent is at work in its sandbox." },
  paused: {
    name: "Paused",
    sign: "‖",
    tone: "quiet",
    means: "The model’s provider is not taking its calls. Its clock is stopped, and it will go on.",
  },
  grading: {
    name: "Grading",
    sign: "●",
    tone: "live",
    means: "The agent has ended, and its work is being graded.",
  },
  graded: {
    name: "Graded",
    sign: "✓",
    tone: "done",
    means: "The grader gave results, whether the agent finished, crashed or met a limit.",
  },
  failed: {
    name: "Failed",
    sign: "✕",
    tone: "alarm",
    means: "It left nothing valid to grade, or was cancelled after it began. It counts as a missing result.",
  },
  disqualified: {
    name: "Disqualified",
    sign: "✕",
    tone: "alarm",
    means: "A maintainer confirmed a violation. It counts as a missing result.",
  },
  infrastructure: {
    name: "Held",
    sign: "!",
    tone: "alarm",
    means:
      "Its attempts failed through the portal’s fault. It is left out of the figures until a maintainer releases it to run again.",
  },
  cancelled: {
    name: "Cancelled",
    sign: "–",
    tone: "quiet",
    means: "It was cancelled while queued, so it does not count.",
  },
};
