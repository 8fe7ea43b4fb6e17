import { useState } from "react";
import { formatDifference, formatScore, modelBeside } from "@/lib/boards/format";
import { counted, formatCount } from "@/lib/contracts/amounts";
import type { ImportReport } from "@/lib/contracts/api/imports";
import { statName } from "@/lib/exports/wording";
import { Bounds } from "../board/bounds";
import { describeClaim } from "../board/claim";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Table } from "../ui/table";
import { Term } from "../ui/term";

const FIRST_ROWS = 12;

export function PreviewTable({ report }: { report: ImportReport }) {
  const [all, setAll] = useState(false);
  const { entries } = report;
  const shown = all ? entries : entries.slice(0, FIRST_ROWS);
  return (
    <div className="space-y-2">
      <Table label="Entries, as they will stand">
        <thead>
          <tr>
            <th scope="col">Entry</th>
            <th scope="col">Runs</th>
            <th scope="col" className="text-right">
              {statName(report)}
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map((entry, index) => (
            <Row key={index} entry={entry} report={report} />
          ))}
        </tbody>
      </Table>
      {shown.length < entries.length && (
        <Button small onClick={() => setAll(true)}>
          Show all {counted(entries.length, "entry", "entries")}
        </Button>
      )}
    </div>
  );
}

function Row({ entry, report }: { entry: ImportReport["entries"][number]; report: ImportReport }) {
  const { unit, stat, benchmark } = report;
  const { row, runs } = entry;
  return (
    <tr className="align-top tabular-nums">
      <th scope="row" className="space-y-0.5">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
          <span className="min-w-0 font-medium wrap-anywhere">{entry.name}</span>
          <Badge>{entry.isNew ? "new" : "existing"}</Badge>
          {entry.visibility === "private" && <Badge>private</Badge>}
          {row.people && <Badge>people</Badge>}
        </div>
        {modelBeside(entry.name, entry.model) && (
          <p className="text-xs wrap-anywhere text-muted">{entry.model}</p>
        )}
        {row.claims.map((claim, index) => (
          <p key={index} className={`text-xs ${claim.differs ? "text-alarm" : "text-muted"}`}>
            {describeClaim(claim, "self-reported", unit)}
            {claim.differs && ` (${formatDifference(claim.difference, unit)})`}
          </p>
        ))}
      </th>
      <td className="whitespace-nowrap">
        {formatCount(runs.added)} new
        <div className="text-xs text-muted">
          {runs.existing > 0 && <p>{formatCount(runs.existing)} there already</p>}
          {runs.failed > 0 && <p>{formatCount(runs.failed)} failed</p>}
          <p>
            {entry.tasksCovered} of {counted(benchmark.tasks, "task")}
          </p>
        </div>
      </td>
      <td className="text-right whitespace-nowrap">
        {row.unranked ? (
          <Term means={row.unranked}>unranked</Term>
        ) : (
          <span className="font-medium">{formatScore(row.score, unit)}</span>
        )}
        <div className="text-xs text-muted">
          <Bounds board={report} row={row} />
          {stat !== "mean" && row.mean !== null && <p>mean {formatScore(row.mean, unit)}</p>}
        </div>
      </td>
    </tr>
  );
}
