import type { ReactNode } from "react";
import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import type { Compared } from "@/lib/contracts/api/comparisons";
import { rankedAgents } from "../board/headline";
import { entryAddress, statQuery } from "../board/view";
import { Link } from "../ui/link";
import { Credits } from "../views/credits";
import { Matrix } from "./matrix";
import { OwnScores } from "./own-scores";
import { pairsWithSides } from "./pair";
import { PairedInterval } from "./paired-interval";
import { TaskDifferences } from "./task-differences";

interface Props {
  benchmark: BenchmarkView;
  board: Board;
  compared: Compared;
  query: URLSearchParams;
  picker: ReactNode;
}

export function Comparison({ benchmark, board, compared, query, picker }: Props) {
  const { sides, notes } = compared;
  const pairs = pairsWithSides(compared);
  const several = pairs.length > 1;
  // With several, the first side's verdicts are spelt out, and the matrix holds the rest.
  const spelt = pairs.slice(0, sides.length - 1);
  const [leader] = rankedAgents(board);
  const untestable = leader?.tasks.every(({ score }) => score === null);
  const passedOver =
    untestable &&
    !query.has("entries") &&
    !query.has("track") &&
    !sides.some(({ id }) => id === leader?.id) &&
    leader;
  const json = `/api/v1/benchmarks/${board.benchmark.slug}/compare?entries=${sides.map(({ id }) => id).join(",")}&${statQuery(board)}`;
  return (
    <div className="space-y-10 pt-2">
      <div className="space-y-4">
        <section aria-label="Verdict" className="max-w-4xl space-y-2">
          {spelt.map(({ b, sentence }) => (
            <p key={b} className={several ? "" : "font-serif text-[1.0625rem]/snug sm:text-[1.375rem]/snug"}>
              {sentence}
            </p>
          ))}
          {passedOver && (
            <p className="text-sm text-muted">
              The leader, {passedOver.entry}, is not chosen here: its source gives no score for each task, so
              no test can use it.
            </p>
          )}
          {notes.map((note) => (
            <p key={note} className="text-sm text-muted">
              {note}
            </p>
          ))}
          <p className="flex flex-wrap gap-x-4 gap-y-1 text-sm">
            {sides.map(
              ({ id, kind, label }) =>
                !several &&
                kind === "entry" && (
                  <Link key={id} href={entryAddress(board, id)} className="link min-w-0">
                    About {label}
                  </Link>
                ),
            )}
            <Link href="/method#paired" className="link">
              How the test works
            </Link>
            <a href={json} className="link">
              This comparison as JSON
            </a>
          </p>
        </section>
        {picker}
      </div>
      {several && <Matrix compared={compared} />}
      <PairedInterval board={compared.board} pairs={pairs} />
      {!several && <TaskDifferences board={compared.board} pair={pairs[0]!} query={query} />}
      <OwnScores board={board} sides={sides} />
      <Credits
        benchmark={benchmark}
        rows={board.entries.filter((row) => sides.some(({ id }) => id === row.id))}
      />
    </div>
  );
}
