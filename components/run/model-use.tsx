import { counted, formatCount } from "@/lib/contracts/amounts";
import type { Spending, Totals } from "@/lib/contracts/spending";
import { Empty } from "../ui/notice";
import { Table } from "../ui/table";
import { Term } from "../ui/term";
import { formatCost } from "./amounts";

const COLUMNS: { head: string; means?: string; count(totals: Totals): number }[] = [
  { head: "Calls", count: ({ calls }) => calls },
  {
    head: "Input",
    means: "Prompt tokens that were neither read from a cache nor written to one.",
    count: ({ tokens }) => tokens.input,
  },
  { head: "Cache read", count: ({ tokens }) => tokens.cacheRead },
  { head: "Cache write", count: ({ tokens }) => tokens.cacheWrite + tokens.cacheWriteHour },
  { head: "Output", count: ({ tokens }) => tokens.output },
  {
    head: "Reasoning",
    means: "A part of the output, where the provider reports it.",
    count: ({ tokens }) => tokens.reasoning,
  },
];

function Row({ name, totals }: { name: string; totals: Totals }) {
  return (
    <tr>
      <th scope="row" className="whitespace-nowrap">
        {name}
      </th>
      <td className="number font-semibold">
        {totals.estimatedCalls > 0 && "≤\u00a0"}
        {formatCost(totals.costNanoUsd)}
      </td>
      {COLUMNS.map((column) => (
        <td key={column.head} className="number">
          {formatCount(column.count(totals))}
        </td>
      ))}
    </tr>
  );
}

export function ModelUse({ spending, maySpendOutside }: { spending: Spending; maySpendOutside: boolean }) {
  const { models, estimatedCalls, unreportedNanoUsd, earlierNanoUsd } = spending;
  const notes = [
    estimatedCalls > 0 &&
      `≤ marks an estimate. For ${counted(estimatedCalls, "call")} the provider never said what was used, so the most that it could have been is charged.`,
    unreportedNanoUsd > 0 &&
      `An attempt that was lost may have spent up to ${formatCost(unreportedNanoUsd)} more. That counts against the budget.`,
    earlierNanoUsd > 0 && `The run that this one extends spent ${formatCost(earlierNanoUsd)} of the budget.`,
    maySpendOutside &&
      "The agent also had a secret of its own and a network. What it spent that way, if anything, is unknown.",
  ].filter((note) => note !== false);
  return (
    <>
      {models.length === 0 ? (
        <Empty>No model call has been reported.</Empty>
      ) : (
        <Table label="Cost and tokens by model">
          <thead>
            <tr>
              <th scope="col">Model</th>
              <th scope="col" className="number">
                Cost
              </th>
              {COLUMNS.map(({ head, means }) => (
                <th key={head} scope="col" className="number">
                  {means ? <Term means={means}>{head}</Term> : head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {models.map((totals) => (
              <Row key={totals.model} name={totals.model} totals={totals} />
            ))}
            {models.length > 1 && <Row name="All" totals={spending} />}
          </tbody>
        </Table>
      )}
      {notes.map((note) => (
        <p key={note} className="max-w-4xl text-sm text-muted">
          {note}
        </p>
      ))}
    </>
  );
}
