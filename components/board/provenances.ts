import type { BoardEntry } from "@/lib/contracts/api/boards";

export const PROVENANCE_WORDS: Record<BoardEntry["provenance"], { name: string; means: string }> = {
  runner: { name: "run here", means: "This portal’s own runners ran and graded every run." },
  "self-reported": {
    name: "self-reported",
    means: "It ran elsewhere and its raw results were uploaded. Nothing was run or checked here.",
  },
  reported: { name: "reported", means: "Figures taken from a publication. Nothing was run here." },
};
