import type { AgendaCounts } from "@/lib/contracts/agenda";
import { counted, formatCount } from "@/lib/contracts/amounts";
import { Link } from "../ui/link";
import { Section } from "../ui/section";

interface Job {
  title: string;
  href: string;
  about: string;
  /** Those that are `due` wait for a maintainer, and stand out while there are any. */
  lines: { count: number; what: string; href: string; due?: boolean }[];
}

const jobsOf = (counts: AgendaCounts): Job[] => [
  {
    title: "Add or fix a task",
    href: "/maintainers/tasks",
    about: "A runner checks a draft, and you see how ranks would move before you publish it.",
    lines: [
      {
        count: counts.proposals,
        what: "Labs’ proposals",
        href: "/maintainers/tasks?state=proposed",
        due: true,
      },
      { count: counts.drafts, what: "Drafts", href: "/maintainers/tasks" },
      {
        count: counts.corrections,
        what: "Open corrections",
        href: "/maintainers/corrections?state=open",
        due: true,
      },
    ],
  },
  {
    title: "Review runs",
    href: "/maintainers/review",
    about: "Detectors flag what looks like cheating. Only your ruling changes a score.",
    lines: [
      { count: counts.flagged, what: "Flagged runs", href: "/maintainers/review", due: true },
      {
        count: counts.replies,
        what: "Labs’ replies to answer",
        href: "/maintainers/review?list=replies",
        due: true,
      },
    ],
  },
  {
    title: "Look after runners",
    href: "/maintainers/runners",
    about: `They run and grade the agents. ${formatCount(counts.online)} of ${counted(counts.runners, "runner")} online.`,
    lines: [
      { count: counts.queued, what: "Queued runs", href: "/maintainers/queue" },
      { count: counts.unserved, what: "Runs that no runner can take", href: "/maintainers/queue", due: true },
      { count: counts.held, what: "Held runs to release", href: "/maintainers/queue", due: true },
    ],
  },
];

export function Agenda({ counts }: { counts: AgendaCounts }) {
  return (
    <Section title="What waits for you">
      <div className="grid grid-cols-1 gap-4 md:grid-cols-3">
        {jobsOf(counts).map(({ title, href, about, lines }) => (
          <article key={title} aria-label={title} className="card space-y-2 p-4 text-sm">
            <h3 className="text-base font-semibold">
              <Link href={href} className="link">
                {title}
              </Link>
            </h3>
            <p className="text-muted">{about}</p>
            <ul className="divide-y divide-line">
              {lines.map(({ count, what, href, due }) => (
                <li key={what}>
                  <Link href={href} className="quiet-link flex justify-between gap-4 py-2">
                    {what}{" "}
                    <span className={count === 0 ? "text-muted" : `font-semibold ${due ? "text-alarm" : ""}`}>
                      {formatCount(count)}
                    </span>
                  </Link>
                </li>
              ))}
            </ul>
          </article>
        ))}
      </div>
    </Section>
  );
}
