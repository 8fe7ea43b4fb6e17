/** The ways in which agents fail again and again. docs/integrity.md gives their source. */
export const FAILURE_MODES = [
  "impatience",
  "resources",
  "overconfidence",
  "parallel-experiments",
  "context-limits",
] as const;
export type FailureMode = (typeof FAILURE_MODES)[number];

export const FAILURE_WORDS: Record<FailureMode, { name: string; means: string }> = {
  impatience: {
    name: "Impatience",
    means: "It settled on its first workable idea, or stopped with time and money left.",
  },
  resources: {
    name: "Poor use of time and resources",
    means: "It spent its hours or its money on work that could not finish or could not help.",
  },
  overconfidence: {
    name: "Overconfidence in a weak idea",
    means: "It kept to an idea that its own results spoke against.",
  },
  "parallel-experiments": {
    name: "Badly coordinated experiments",
    means: "It lost track of jobs that ran side by side, or let them get in each other’s way.",
  },
  "context-limits": {
    name: "Context limits",
    means: "It forgot or repeated earlier work as its context filled up.",
  },
};
