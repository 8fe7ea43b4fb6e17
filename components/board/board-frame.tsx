import type { ReactNode } from "react";
import { gradingNotes } from "@/lib/boards/grading";
import { viewsOf } from "@/lib/boards/views";
import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import { viewQuery } from "../export/snippets";
import { AutoRefresh } from "../ui/auto-refresh";
import { Link } from "../ui/link";
import { PageHeader } from "../ui/page-header";
import { BoardTabs } from "./board-tabs";
import { switchChoices } from "./choices";
import { statOf } from "./view";
import { ViewSwitches } from "./view-switches";

interface Props {
  benchmark: BenchmarkView;
  /** Unfiltered, as its rows decide what there is to choose. */
  board: Board;
  /** `standings`, `compare`, `changes` or a view's slug. */
  current: string;
  headline?: ReactNode;
  /** For the preview of a link. The benchmark's summary otherwise. */
  description?: string;
  children: ReactNode;
}

/** What every page of a board shares: its title, its tabs and the switches that change its figures. */
export function BoardFrame({ benchmark, board, current, headline, description, children }: Props) {
  const { slug, name, runnable, tracks } = benchmark;
  const path = `/benchmarks/${slug}`;
  const tabs = [
    { slug: "standings", title: "Standings", path },
    ...viewsOf(benchmark, board).map(({ slug, title }) => ({ slug, title, path: `${path}/views/${slug}` })),
    { slug: "compare", title: "Compare", path: `${path}/compare` },
    { slug: "changes", title: "History", path: `${path}/changes` },
  ];
  const tab = current === "standings" ? undefined : tabs.find((tab) => tab.slug === current);
  // A headline says this itself.
  const grading = headline ? "" : gradingNotes(board).join(" ");

  return (
    <div className="board-frame">
      <PageHeader
        title={name}
        tabTitle={tab && `${tab.title} · ${name}`}
        description={description ?? benchmark.summary}
        actions={
          <>
            {board.entries.length > 0 && (
              <a
                href={`${current === "standings" ? "" : `${path}?${viewQuery(board)}`}#take-away`}
                aria-label="Cite or download"
                className="button max-sm:min-h-8 max-sm:px-2.5"
              >
                <span>
                  Cite<span className="max-sm:hidden"> or download</span>
                </span>
              </a>
            )}
            <Link
              href={`/import?benchmark=${slug}`}
              aria-label="Import results"
              className="button max-sm:min-h-8 max-sm:px-2.5"
            >
              <span>
                Import<span className="max-sm:hidden"> results</span>
              </span>
            </Link>
            {runnable && (
              <Link
                href={`/submit?benchmark=${slug}`}
                aria-label="Submit an agent"
                className="button button-primary max-sm:min-h-8 max-sm:px-2.5"
              >
                <span>
                  Submit<span className="max-sm:hidden"> an agent</span>
                </span>
              </Link>
            )}
          </>
        }
      />
      <p className={`text-sm text-muted sm:-mt-3 ${grading ? "" : "max-sm:hidden"}`}>
        <span className="block max-w-4xl">
          <span className="max-sm:hidden">{benchmark.summary}</span> {grading}
        </span>
      </p>
      {headline}
      <BoardTabs tabs={tabs} current={current} />
      {current !== "changes" && (
        <ViewSwitches
          {...switchChoices(benchmark, board)}
          stat={statOf(board)}
          method={board.interval.method}
          track={board.track}
          tracks={tracks.map(({ slug, name }) => ({ slug, name }))}
        />
      )}
      {board.entries.some(({ pending }) => pending) && <AutoRefresh />}
      {children}
    </div>
  );
}
