import { counted } from "@/lib/contracts/amounts";
import { NOTICE_KINDS } from "@/lib/contracts/notices";
import type { RunNoticeKind } from "./notify";

export interface News {
  kind: RunNoticeKind;
  submissionId: string;
  agent: string;
  benchmark: string;
  run: { id: string; number: number } | null;
  task: string | null;
}

/** A proposed task, as it stands when the mail is written. */
export interface DecidedProposal {
  stage: keyof typeof OUTCOMES;
  task: string;
  benchmark: string;
  lab: string;
}

const OUTCOMES = {
  draft: ["accepted", "It is now the maintainers' draft, which they check before they publish it."],
  declined: ["declined", "Your lab's page gives the reason. Saving a change proposes it again."],
  proposed: ["declined, and proposed again", "Your lab has changed it since, so it waits for a maintainer."],
  discarded: ["discarded", "A maintainer removed it, and it will not be published."],
} as const;

const RUNS_NAMED = 5;
const TOPICS_SHOWN = 20;
const OF_RULINGS = new Set<RunNoticeKind>(["disqualified", "replied", "answered", "reinstated"]);

const WORDS: Record<RunNoticeKind, { headline: (runs: string) => string; advice: string }> = {
  disqualified: {
    headline: (runs) => `${runs} disqualified`,
    advice:
      "A maintainer confirmed a violation, so it now scores as a run with no result. The run's page gives the reason and the evidence. Your lab can reply there, and the reply is shown beside the reason.",
  },
  replied: {
    headline: (runs) => `the lab has replied about ${runs}`,
    advice: "Its reply to the disqualification waits in the review queue. Answer it, or reinstate the run.",
  },
  answered: {
    headline: (runs) => `a maintainer has answered about ${runs}`,
    advice: "The disqualification stands. The answer is on the run's page.",
  },
  reinstated: {
    headline: (runs) => `${runs} reinstated`,
    advice: "A maintainer withdrew the disqualification, and the run counts as it did before.",
  },
  paused: {
    headline: (runs) => `${runs} paused, and waiting for your lab`,
    advice:
      "The model provider is refusing calls, as it does when a key is wrong or its credit has run out. The agent's clock is stopped and its work is kept. The run's page gives the reason, and what to do.",
  },
  rerun: {
    headline: (runs) => `${runs} to be run again, and waiting for your lab`,
    advice:
      "A maintainer changed what the agent sees, so the earlier runs no longer count. The new ones have the same seeds and use no quota, but they spend your lab's keys. Resume one of them to start them all, or cancel the submission.",
  },
  held: {
    headline: (runs) => `${runs} held for a maintainer`,
    advice:
      "The portal's own faults stopped it again and again, or its judging ran out of money. It is not scored and uses no quota. A maintainer can release it, with the same seed.",
  },
  lost: {
    headline: (runs) => `the runner of ${runs} was lost`,
    advice:
      "The runner stopped reporting. This is not held against the agent: the run is tried again with the same seed, and uses your quota only once. You need do nothing.",
  },
  finished: { headline: () => "finished", advice: "All its runs have ended." },
};

/** One mail for any amount of news, with what needs action first. */
export function composeNotices(
  news: News[],
  decisions: DecidedProposal[],
  portalUrl: string,
): { subject: string; text: string } {
  const topics = new Map<string, [News, ...News[]]>();
  for (const kind of NOTICE_KINDS) {
    for (const item of news.filter((item) => item.kind === kind)) {
      const key = `${kind} ${item.submissionId}`;
      if (!topics.get(key)?.push(item)) topics.set(key, [item]);
    }
  }
  const all = [
    ...[...topics.values()].map((items) => describe(items, portalUrl)),
    ...decisions.map((decision) => describeDecision(decision, portalUrl)),
  ];
  const told = all.slice(0, TOPICS_SHOWN);
  const more = all.length > 1 ? ` (and ${all.length - 1} more)` : "";
  const unshown = all.length - told.length;
  return {
    subject: `${told[0]?.[0]}${more}`,
    text: [
      ...told.map((lines) => lines.join("\n")),
      ...(unshown > 0 ? [`${counted(unshown, "more notice")} did not fit here.`] : []),
      `To turn these notices off: ${portalUrl}/account\n`,
    ].join("\n\n"),
  };
}

function describeDecision({ stage, task, benchmark, lab }: DecidedProposal, portalUrl: string): string[] {
  const [outcome, advice] = OUTCOMES[stage];
  return [
    `The task ${task}, proposed for ${benchmark}: ${outcome}`,
    advice,
    `Your lab's proposals: ${portalUrl}/labs/${lab}#proposals`,
  ];
}

function describe(items: [News, ...News[]], portalUrl: string): string[] {
  const [{ kind, agent, benchmark, submissionId }] = items;
  const page = OF_RULINGS.has(kind) ? "/review" : "";
  const named = items
    .slice(0, RUNS_NAMED)
    .flatMap(({ run, task }) =>
      run ? `${task}, run ${run.number}: ${portalUrl}/runs/${run.id}${page}` : [],
    );
  return [
    `${agent} on ${benchmark}: ${WORDS[kind].headline(counted(items.length, "run"))}`,
    WORDS[kind].advice,
    ...named,
    `The submission: ${portalUrl}/submissions/${submissionId}`,
  ];
}
