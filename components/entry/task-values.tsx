import type { ReactNode } from "react";
import { formatScore, NONE } from "@/lib/boards/format";
import type { EntryTask } from "@/lib/contracts/api/boards";
import { TERMS } from "../board/glossary";
import { Badge } from "../ui/badge";
import { formatRaw } from "../ui/format";
import { Table } from "../ui/table";

/** A run, or the raw values that a paper prints for one statistic. */
interface ValueColumn {
  head: ReactNode;
  values: NonNullable<EntryTask["aggregates"][number]["raw"]>;
  /** Whether a missing value means that it left none, and not that none is known yet. */
  final: boolean;
}

interface Props extends Pick<EntryTask, "task" | "unit"> {
  columns: ValueColumn[];
  /** Whether scores differ from raw values. */
  normalized: boolean;
}

export function TaskValues({ task, unit, columns, normalized }: Props) {
  const metrics = task.subtasks.flatMap((subtask) => subtask.metrics);
  const marks = (["baseline", "reference"] as const).filter((mark) =>
    metrics.some((each) => each[mark] !== null),
  );
  const several = task.subtasks.length > 1;
  const scoreCells = (scores: (number | null | undefined)[]) =>
    scores.map((score = null, index) => (
      <td key={index} className="number font-semibold">
        {formatScore(score, unit)}
      </td>
    ));

  return (
    <Table label="Raw values">
      <thead>
        <tr>
          <th scope="col">Metric</th>
          {columns.map(({ head }, index) => (
            <th key={index} scope="col" className="number">
              {head}
            </th>
          ))}
          {marks.map((mark) => (
            <th key={mark} scope="col" className="number">
              {mark === "baseline" ? "Baseline" : "Reference"}
            </th>
          ))}
        </tr>
      </thead>
      {task.subtasks
        .toSorted((a, b) => Number(b.primary) - Number(a.primary))
        .map(({ slug, title, primary, metrics }) => {
          const found = columns.map(({ values }) => values.subtasks.find(({ subtask }) => subtask === slug));
          return (
            <tbody key={slug}>
              {several && (
                <tr className="bg-well/60 *:py-1.5">
                  <th scope="rowgroup" className="font-medium">
                    <span className="mr-1">{title}</span>{" "}
                    {primary && <Badge means={TERMS.primary}>primary</Badge>}
                  </th>
                  {scoreCells(
                    found.map((each) => (each?.metrics.some(({ raw }) => raw !== null) ? each.score : null)),
                  )}
                  {marks.length > 0 && <td colSpan={marks.length} />}
                </tr>
              )}
              {metrics.map((metric) => (
                <tr key={metric.slug}>
                  <th scope="row" className="min-w-32">
                    {metric.title}
                    <span className="block text-xs text-muted">
                      {metric.direction} is better{metric.meanOf && "; a mean of others"}
                      {!metric.scored && "; not scored"}
                    </span>
                  </th>
                  {columns.map(({ final }, index) => {
                    const value = found[index]?.metrics.find((each) => each.metric === metric.slug);
                    const raw = value?.raw ?? null;
                    return (
                      <td key={index} className="number">
                        {raw === null ? (
                          final ? (
                            <span className="text-alarm">no result</span>
                          ) : (
                            NONE
                          )
                        ) : (
                          formatRaw(raw)
                        )}
                        {normalized && raw !== null && metric.scored && (
                          <span className="block text-xs text-muted">
                            scores {formatScore(value?.normalized ?? null, unit)}
                          </span>
                        )}
                      </td>
                    );
                  })}
                  {marks.map((mark) => (
                    <td key={mark} className="number text-muted">
                      {formatRaw(metric[mark])}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          );
        })}
      <tfoot>
        <tr className="border-t border-edge/60">
          <th scope="row" className="font-semibold">
            Score on the task
          </th>
          {scoreCells([
            ...columns.map(({ values }) => values.score),
            ...marks.map((mark) => task[`${mark}Score`]),
          ])}
        </tr>
      </tfoot>
    </Table>
  );
}
