import type { CheckSummary } from "@/lib/contracts/api/checks";
import type { TaskHistory, TaskPeriod } from "@/lib/contracts/task-history";
import { Badge } from "../ui/badge";
import { Fact, Facts } from "../ui/facts";
import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";
import { Section } from "../ui/section";
import { Time } from "../ui/time";
import { CheckOutcome } from "./check-outcome";
import { OriginFacts } from "./origin";
import { shortVersion } from "./version-badge";

export function Origin({ history: { last, periods } }: { history: TaskHistory }) {
  const check = periods.find(({ version }) => version === last.version)?.check ?? null;
  if (!last.runnable && !last.paper && !last.license) return null;
  return (
    <Section title={last.runnable ? "Origin and check" : "Origin"}>
      <Facts>
        <OriginFacts spec={last} />
        {last.runnable && (
          <Fact name="Check">
            <Checked check={check} />
          </Fact>
        )}
      </Facts>
      {check && check.items.length > 0 && (
        <ul aria-label="What was checked" className="card divide-y divide-line text-[0.8125rem]">
          {check.items.map(({ name, title, outcome }) => (
            <li key={name} className="flex justify-between gap-4 px-4 py-2">
              {title} <CheckOutcome outcome={outcome} />
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function Checked({ check }: { check: CheckSummary | null }) {
  if (!check) return <span className="text-muted">This version has not been checked on this portal</span>;
  if (!check.finishedAt) return "Under way";
  return (
    <>
      <CheckOutcome outcome={check.state} />, <Time at={check.finishedAt} />
    </>
  );
}

function editionsOf({ firstEdition: first, lastEdition: last }: TaskPeriod) {
  if (last === null) return `Since edition ${first}`;
  return last === first ? `Edition ${first}` : `Editions ${first} to ${last}`;
}

export function TaskVersions({ history: { benchmark, periods } }: { history: TaskHistory }) {
  const board = `/benchmarks/${benchmark.slug}`;
  return (
    <Section title="Versions" about="A published version never changes. Each edition of the board pins one.">
      <Rows>
        {periods.map((period) => {
          const { version, firstEdition, lastEdition, since, change, note } = period;
          return (
            <Row
              key={firstEdition}
              title={version ? <code>{shortVersion(version)}</code> : "Retired"}
              detail={
                <>
                  <Link
                    href={lastEdition === null ? board : `${board}/editions/${lastEdition}`}
                    className="link"
                  >
                    {editionsOf(period)}
                  </Link>{" "}
                  · <Time at={since} />
                  {note && <p className="mt-1 whitespace-pre-line text-ink">{note}</p>}
                </>
              }
            >
              {version && change && <Badge>{change}</Badge>}
            </Row>
          );
        })}
      </Rows>
    </Section>
  );
}
