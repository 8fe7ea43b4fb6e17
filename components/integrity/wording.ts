import type { ReviewAct, ReviewList } from "@/lib/contracts/api/integrity";

export const REVIEW_MEANINGS = {
  auditedRun:
    "A maintainer read this run and found its result earned. The mark lapses if the run gets another grade.",
  auditedEntry:
    "A maintainer read every run that gives this entry a result, and found them earned. The mark lapses with a new run or grade.",
  disqualified:
    "A maintainer confirmed a violation in these runs, which count as having no result. The entry’s page gives the reasons and the lab’s replies.",
  heldOut: "Its instruction, and its runs’ trajectories, papers and rubrics, are withheld from the public.",
};

export const ACTS: Record<ReviewAct["act"], string> = {
  disqualified: "Disqualified",
  reinstated: "Reinstated",
  replied: "The lab replied",
  answered: "A maintainer answered",
  audited: "Audited",
  unaudited: "Audit withdrawn",
};

export const LISTS: Record<ReviewList, { name: string; about: string; empty: string }> = {
  flagged: {
    name: "Flagged",
    about: "Runs that set a score come first, from the top of each board down. A flag changes no score.",
    empty: "No run has an open flag.",
  },
  replies: {
    name: "Replies",
    about: "A lab has the last word on these disqualifications. Answer it, or reinstate the run.",
    empty: "No reply waits for an answer.",
  },
  leaders: {
    name: "To audit",
    about:
      "The runs that set the scores of each board’s first ten entries and are not audited, flagged or not.",
    empty: "No leading entry rests on an unaudited run that was made here.",
  },
  disqualified: {
    name: "Disqualified",
    about: "Each counts as a run with no result, until it is reinstated.",
    empty: "No run is disqualified.",
  },
};
