import { counted } from "@/lib/contracts/amounts";
import type { BenchmarkView, BoardEntry } from "@/lib/contracts/api/boards";
import { SourceLink } from "../board/source-link";

interface Props {
  benchmark: BenchmarkView;
  rows: readonly Pick<BoardEntry, "provenance">[];
}

/** Where the figures of a page of charts come from. A saved chart takes this with it. */
export function Credits({ benchmark: { about }, rows }: Props) {
  const reported = about.sources.length > 0 && rows.some(({ provenance }) => provenance === "reported");
  const uploaded = rows.filter(({ provenance }) => provenance === "self-reported").length;
  if (!reported && uploaded === 0) return null;
  return (
    <p data-credits className="max-w-4xl text-[0.8125rem] text-muted">
      {reported && "Reported figures were not run or audited here. Sources: "}
      {reported &&
        about.sources.map((source, index) => (
          <span key={index}>
            <SourceLink {...source} />. {source.note}{" "}
          </span>
        ))}
      {uploaded > 0 && `${counted(uploaded, "entry is", "entries are")} self-reported, and not checked here.`}
    </p>
  );
}
