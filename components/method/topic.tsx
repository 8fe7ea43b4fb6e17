import type { ReactNode } from "react";
import { formatScore } from "@/lib/boards/format";
import { Table } from "../ui/table";
import { Heads } from "../views/parts";

export interface MethodTopic {
  /** The anchor. Other pages link to it. */
  id: string;
  title: string;
  Body: () => ReactNode;
}

export const listScores = (scores: readonly number[]) => scores.map((score) => formatScore(score)).join(", ");

export const spellBounds = ({ low, high }: { low: number | null; high: number | null }) =>
  `${formatScore(low)} to ${formatScore(high)}`;

export function Worked({ children }: { children: ReactNode }) {
  return (
    <div className="space-y-2 border-l-2 border-accent/50 pl-4 text-sm">
      <p className="text-xs font-medium text-muted">Made-up example</p>
      {children}
    </div>
  );
}

export function WorkedTable({
  label,
  heads: [first, ...names],
  rows,
}: {
  label: string;
  heads: string[];
  rows: string[][];
}) {
  return (
    <Table label={label}>
      <Heads first={first} names={names} />
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr key={name}>
            <th scope="row" className="whitespace-nowrap">
              {name}
            </th>
            {cells.map((cell, index) => (
              <td key={index} className="number">
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
