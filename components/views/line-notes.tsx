import { groups } from "d3-array";
import { formatHours } from "@/lib/boards/format";
import type { BaselineLine } from "@/lib/boards/views-lines";
import { counted } from "@/lib/contracts/amounts";
import type { Board } from "@/lib/contracts/api/boards";
import { SourcesOfLine } from "../board/evidence";

interface Props {
  board: Pick<Board, "humanResults" | "tasks">;
  /** Every line on the chart. One that is drawn several times is described once. */
  lines: BaselineLine[];
  /** Why a human result is missing from this chart, where its standing on the board does not say. */
  otherwise?: string;
}

/** The evidence for each line of a chart, and why each other human result is not on it. */
export function LineNotes({ board, lines, otherwise = "No figure of this kind is on record." }: Props) {
  const drawn = new Map(lines.map((line) => [line.id, line]));
  const absent = board.humanResults.filter(({ slug }) => !drawn.has(slug));
  return (
    <div className="max-w-4xl space-y-1.5 text-[0.8125rem] text-muted empty:hidden">
      {[...drawn.values()].map((line) => {
        const result = board.humanResults.find(({ slug }) => slug === line.id);
        const tasks = new Set(lines.flatMap(({ id, tasks }) => (id === line.id ? tasks : [])));
        return (
          <LineEvidence
            key={line.id}
            {...line}
            scope={result?.scope ?? counted(tasks.size, "task")}
            note={result?.note}
          />
        );
      })}
      {groups(absent, ({ apart }) => apart ?? otherwise).map(([why, results]) => (
        <p key={why}>
          <strong className="font-medium text-ink">
            Not drawn: {results.map(({ label }) => label).join("; ")}.
          </strong>{" "}
          {why}
        </p>
      ))}
    </div>
  );
}

type EvidenceProps = Omit<BaselineLine, "id" | "score" | "tasks"> & {
  scope: string;
  note?: string | null | undefined;
};

export function LineEvidence({ label, note, ...evidence }: EvidenceProps) {
  const { scope, n, hours, sources } = evidence;
  const facts = [
    scope,
    n !== null && `n = ${n}`,
    hours !== null && formatHours(hours),
    sources.length > 1 ? counted(sources.length, "source") : (sources[0]?.label ?? "no source stated"),
  ];
  return (
    <details>
      <summary data-evidence className="hover:text-ink">
        <strong className="font-medium text-ink">{label}:</strong> {facts.filter(Boolean).join(" · ")}
      </summary>
      <div className="card my-2 space-y-3 p-4 text-ink">
        <SourcesOfLine {...evidence} />
        {note && <p className="text-muted">{note}</p>}
      </div>
    </details>
  );
}
