import type { ReactNode } from "react";
import { counted } from "@/lib/contracts/amounts";
import type { ImportReport } from "@/lib/contracts/api/imports";
import { statName } from "@/lib/exports/wording";
import { Fact, Facts } from "../ui/facts";
import { Notice } from "../ui/notice";
import { PreviewTable } from "./preview-table";

const FORMATS: Record<ImportReport["format"], string> = {
  table: "A table of runs",
  harbor: "A Harbor job",
  inspect: "Inspect logs",
  metr: "METR’s runs",
  papers: "Papers with their reviews",
  "run-folders": "Run folders",
};

interface Props {
  report: ImportReport;
  notices: string[];
  children: ReactNode;
}

export function ImportPreview({ report, notices, children }: Props) {
  const { benchmark, lab, track, runs, entries } = report;
  const hidden = entries.filter(({ visibility }) => visibility === "private").length;
  return (
    <section aria-label="Preview" className="space-y-4 border-t border-line pt-5">
      <h2 className="text-lg font-semibold tracking-tight">
        {runs.added > 0 ? `${counted(runs.added, "run")} to add` : "Nothing to add"} to {benchmark.name}
      </h2>
      <Facts>
        <Fact name="Read as">{FORMATS[report.format]}</Fact>
        {benchmark.isNew && (
          <Fact name="Creates">
            <code>/benchmarks/{benchmark.slug}</code>, with {counted(benchmark.tasks, "task")}, ranked by{" "}
            {statName(report)}. Normalization: {benchmark.normalization}. Floor: {benchmark.floor}.
          </Fact>
        )}
        <Fact name="Listed as">
          Self-reported by {lab.name}
          {track && `, on the track ${track.name}`}
        </Fact>
        <Fact name="Seen by">
          {hidden === entries.length
            ? "Only your lab and the maintainers"
            : `Everyone, on the board${hidden > 0 ? ", but for the private entries" : ""}`}
        </Fact>
      </Facts>
      <PreviewTable report={report} />
      {notices.length > 0 && (
        <Notice>
          {notices.map((notice, index) => (
            <p key={index}>{notice}</p>
          ))}
        </Notice>
      )}
      {runs.added > 0 && <p className="text-sm text-muted">Imported runs cannot be changed or taken back.</p>}
      {children}
    </section>
  );
}
