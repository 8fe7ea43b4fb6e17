import { formatGap } from "@/lib/boards/format";
import type { Compared } from "@/lib/contracts/api/comparisons";
import { compareAddress } from "../board/view";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { Table } from "../ui/table";
import { Heads, RowHead } from "../views/parts";
import type { ComparedSide } from "./pair";

const TITLE = "Every pair";

export function Matrix({ compared: { board, sides, pairs } }: { compared: Compared }) {
  const cell = (row: ComparedSide, column: ComparedSide) => {
    const pair = pairs.find(({ a, b }) => [a, b].includes(row.id) && [a, b].includes(column.id))!;
    const { verdict = null, difference = null, rough = false } = pair.comparison ?? {};
    const forwards = pair.a === row.id;
    const told = verdict === "ahead" || verdict === "behind";
    const ahead = told && (verdict === "ahead") === forwards;
    const name = told ? (ahead ? "▲ Ahead" : "▼ Behind") : verdict ? "≈ Cannot be told apart" : "No verdict";
    return (
      <Link href={compareAddress(board, [row.id, column.id])} className="quiet-link block">
        <span className={ahead ? "font-medium text-accent" : told ? "" : "text-muted"}>{name}</span>
        {difference !== null && (
          <span className="block text-xs text-muted">
            {formatGap(forwards ? difference : -difference, board.unit)}
            {rough && ", rough"}
          </span>
        )}
      </Link>
    );
  };
  return (
    <Section
      title={TITLE}
      about="How each row stands against each column. A cell opens that pair, task by task."
    >
      <Table label={TITLE}>
        <Heads first="Side" names={sides.map(({ label }) => label)} />
        <tbody>
          {sides.map((row) => (
            <tr key={row.id}>
              <RowHead label={row.label} />
              {sides.map((column) => (
                <td key={column.id} className={row === column ? "bg-well" : "number"}>
                  {row !== column && cell(row, column)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
