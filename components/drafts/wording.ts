import type { DraftState } from "@/lib/contracts/api/drafts";

export const STATES: Record<DraftState, { name: string; means: string }> = {
  proposed: {
    name: "Proposed",
    means: "A lab has offered it, and a maintainer has yet to decide. None of its code has run.",
  },
  declined: {
    name: "Declined",
    means: "A maintainer declined it. Its lab may change it and so propose it again.",
  },
  draft: {
    name: "Draft",
    means: "Only maintainers see it. It must pass its check before it can be published.",
  },
  checked: {
    name: "Checked",
    means: "These very files have passed their check. Any change makes it a draft again.",
  },
  published: { name: "Published", means: "A board has pinned this version, and it never changes." },
  retired: {
    name: "Retired",
    means: "It is no longer on its board. The editions that held it stay readable.",
  },
};

export const isProposalState = (state: DraftState) => state === "proposed" || state === "declined";
