import { apartFrom, figureOn, linesOn, whyNotBeside } from "@/lib/boards/views-lines";
import { OWN_SCORE, type Panel } from "@/lib/contracts/published";
import { SourceLink } from "../board/source-link";
import { Nothing } from "./absences";
import { Faceted, hasAny, type Aspect } from "./faceted";
import { HumanApart } from "./human-apart";
import { named, scoreLabel, type Scope } from "./scope";

export function PanelView({ scope, panel }: { scope: Scope; panel: Panel }) {
  const { board, rows } = scope;
  const { title, about, unit, range, source } = panel;
  const taken = new Set(board.entries.flatMap(({ measures }) => measures.map(({ measure }) => measure)));
  const shown = panel.measures.filter(
    ({ key }) => key === OWN_SCORE || taken.has(key) || linesOn(board, key).length > 0,
  );
  const aspects = shown.map(({ key, label }): Aspect => ({
    title: label,
    figureOf: key === OWN_SCORE ? (row) => (row.score === null ? undefined : row) : figureOn(board, key),
    lines: named(linesOn(board, key)),
  }));
  const apart = apartFrom(board, panel);
  const keys = new Set(panel.measures.map(({ key }) => key));
  const humanResults = board.humanResults
    .filter((result) => !apart.some((each) => each.result === result))
    .map((result) => {
      const measured = [result.measure, ...Object.keys(result.figures)].some((key) => keys.has(key));
      return { ...result, apart: measured ? whyNotBeside(board, result) : null };
    });
  const figures = [...keys].flatMap((key) =>
    rows.map(figureOn(board, key)).filter((each) => each !== undefined),
  );
  const published = figures.filter(({ computed }) => !computed).length;
  const label =
    published > 0 && published === figures.length && !keys.has(OWN_SCORE)
      ? "As published"
      : scoreLabel(board);

  return (
    <>
      {rows.some(hasAny(aspects)) ? (
        <Faceted
          {...{ scope, title, about, aspects, unit }}
          label={range && unit === "score" ? `${label}, on a scale of ${range[0]} to ${range[1]}` : label}
          origin={range?.[0]}
          humanResults={humanResults}
          notes={
            <p className="max-w-4xl text-[0.8125rem] text-muted">
              These figures stand beside the score and change no rank.
              {published > 0 &&
                published === figures.length &&
                " They are published totals, and stay the same under every statistic."}
              {source &&
                rows.some((row) => row.provenance === "runner") &&
                " For agents run here they come from this portal’s own judges and audits, and not from the source."}
              {source && (
                <>
                  {" "}
                  <span data-evidence>
                    Source: <SourceLink {...source} />. {source.note}
                  </span>
                </>
              )}
            </p>
          }
        />
      ) : (
        <Nothing scope={scope} title={title}>
          No entry has these figures under this statistic. They come from runs that carry them, on every task,
          or from a published total.
        </Nothing>
      )}
      {apart.map((each) => (
        <HumanApart key={each.result.slug} {...each} scope={scope} panel={panel} />
      ))}
    </>
  );
}
