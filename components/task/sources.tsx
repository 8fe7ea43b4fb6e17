import type { ReactNode } from "react";
import { formatScore } from "@/lib/boards/format";
import { counted, formatCount } from "@/lib/contracts/amounts";
import type { TaskView } from "@/lib/contracts/api/boards";
import type { Unit } from "@/lib/contracts/published";
import { LINES } from "../board/glossary";
import { SourceLink } from "../board/source-link";
import { Row, Rows } from "../ui/rows";
import { Section } from "../ui/section";
import { Term } from "../ui/term";

export function Sources({
  task,
  unit,
}: {
  task: Omit<TaskView, "instruction" | "instructionWithheld">;
  unit: Unit;
}) {
  const { baseline, reference, data } = task;
  return (
    <>
      {(baseline ?? reference) && (
        <Section title="Methods">
          <Rows>
            {baseline && (
              <Source {...baseline}>
                <Term means={LINES.baseline}>Baseline</Term>, scoring {formatScore(task.baselineScore, unit)}
              </Source>
            )}
            {reference && (
              <Source {...reference}>
                <Term means={LINES[reference.kind]}>Reference</Term>, scoring{" "}
                {formatScore(task.referenceScore, unit)}
                {reference.n !== undefined && ` · n = ${formatCount(reference.n)}`}
                {reference.hours !== undefined && ` · ${counted(reference.hours, "hour")} each`}
              </Source>
            )}
          </Rows>
        </Section>
      )}
      {data.length > 0 && (
        <Section title="Data">
          <Rows>
            {data.map((credit, index) => (
              <Source key={index} {...credit}>
                {credit.license}
              </Source>
            ))}
          </Rows>
        </Section>
      )}
    </>
  );
}

function Source({
  label,
  source,
  url,
  children,
}: NonNullable<TaskView["baseline"]> & { children: ReactNode }) {
  return (
    <Row
      title={<SourceLink label={label} url={url} />}
      detail={
        <>
          <p className="text-ink">{children}</p>
          {source && <p className="mt-1">{source}</p>}
        </>
      }
    />
  );
}
