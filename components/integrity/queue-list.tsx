import { formatScore } from "@/lib/boards/format";
import type { ReviewItem } from "@/lib/contracts/api/integrity";
import { DETECTOR_TITLES, type RunFlag } from "@/lib/contracts/flags";
import { statLabel, type Stat } from "@/lib/scoring";
import { Badge } from "../ui/badge";
import { Decision } from "../ui/decision";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { Rows } from "../ui/rows";
import { distinctPlaces, EvidenceLink, type RunIds } from "./evidence";
import { SeverityMark } from "./flag-card";
import { ACTS } from "./wording";

const LINKS_SHOWN = 3;

export function ReviewQueueList({ items }: { items: ReviewItem[] }) {
  return (
    <Rows>
      {items.map((item) => (
        <li
          key={item.id}
          className="grid grid-cols-1 gap-x-8 gap-y-2 px-4 py-3 text-sm md:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]"
        >
          <Summary item={item} />
          <div className="space-y-2">
            <LastWord item={item} />
            {item.flags.map((flag) => (
              <FlagLine key={flag.id} flag={flag} ids={{ run: item.id, submission: item.submission }} />
            ))}
          </div>
        </li>
      ))}
    </Rows>
  );
}

function Summary({ item }: { item: ReviewItem }) {
  const { id, agent, task, number, lab, benchmark, rank, status, score, unit, stake } = item;
  const stat = statLabel(stake.stat as Stat);
  return (
    <div className="space-y-1">
      <Link href={`/runs/${id}/review`} className="link font-medium wrap-anywhere">
        {agent} on {task}, run {number}
      </Link>
      <p className="text-[0.8125rem] text-muted wrap-anywhere">
        {lab.name} · {benchmark} · {rank === null ? "no public rank" : `rank ${rank}`}
      </p>
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1 text-[0.8125rem]">
        {stake.kind === "sets" && <Badge alarm>sets the {stat.startsWith("Best") ? stat : "score"}</Badge>}
        {stake.kind === "none" && <Badge>on no board</Badge>}
        {status !== "graded" && <Badge>{status === "infrastructure" ? "held" : status}</Badge>}
        {score !== null && (
          <span>
            Scored {formatScore(score, unit)}.{" "}
            {stake.now !== stake.without &&
              `Without it, the task’s ${formatScore(stake.now, unit)} becomes ${formatScore(stake.without, unit)}.`}
          </span>
        )}
      </p>
    </div>
  );
}

function LastWord({ item: { lastWord, lab } }: { item: ReviewItem }) {
  if (!lastWord) return null;
  const { act, text, by, at } = lastWord;
  return (
    <div className="[&_p]:line-clamp-4">
      <Decision reason={text} by={by ?? (act === "replied" ? lab.name : null)} at={at} replaced={false}>
        {ACTS[act]}
      </Decision>
    </div>
  );
}

function FlagLine({ flag: { detector, severity, summary, evidence }, ids }: { flag: RunFlag; ids: RunIds }) {
  return (
    <div>
      <p>
        <span className="font-medium">{DETECTOR_TITLES[detector]}</span> <SeverityMark severity={severity} />
      </p>
      <p className="text-muted wrap-anywhere">{inertText(summary)}</p>
      <p className="flex flex-wrap gap-x-4">
        {distinctPlaces(evidence, ids)
          .slice(0, LINKS_SHOWN)
          .map((item, at) => (
            <EvidenceLink key={at} evidence={item} ids={ids} />
          ))}
      </p>
    </div>
  );
}
