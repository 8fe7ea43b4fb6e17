import type { ReactNode } from "react";
import { TERMS } from "../board/glossary";
import { Badge } from "../ui/badge";
import { formatRaw } from "../ui/format";
import { FigureHeads, Table } from "../ui/table";

interface Described {
  title: string;
  direction: "higher" | "lower";
  scored: boolean;
  baseline: number | null;
  reference: number | null;
}

interface Column<Metric> {
  head: ReactNode;
  cell: (metric: Metric) => ReactNode;
}

export const TARGET_COLUMNS: Column<Described>[] = [
  { head: "Baseline", cell: ({ baseline }) => formatRaw(baseline) },
  { head: "Reference", cell: ({ reference }) => formatRaw(reference) },
];

interface Props<Metric> {
  subtasks: { title: string; primary: boolean; metrics: Metric[] }[];
  columns?: Column<Metric>[];
}

export function MetricTable<Metric extends Described>({ subtasks, columns = TARGET_COLUMNS }: Props<Metric>) {
  return (
    <Table label="Sub-tasks and metrics">
      <FigureHeads first="Metric" names={columns.map(({ head }) => head)} />
      {subtasks.map(({ title, primary, metrics }, index) => (
        <tbody key={index}>
          <tr className="bg-well/60">
            <th scope="rowgroup" colSpan={columns.length + 1} className="py-1.5 font-medium">
              <span className="mr-1">{title}</span> {primary && <Badge means={TERMS.primary}>primary</Badge>}
            </th>
          </tr>
          {metrics.map((metric, index) => (
            <tr key={index}>
              <th scope="row" className="min-w-32">
                {metric.title}
                <span className="block text-xs text-muted">
                  {metric.direction} is better{!metric.scored && "; not scored"}
                </span>
              </th>
              {columns.map(({ cell }, index) => (
                <td key={index} className="number">
                  {cell(metric)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      ))}
    </Table>
  );
}
