import type { ReactNode } from "react";
import { counted } from "@/lib/contracts/amounts";
import type { ReviewView } from "@/lib/contracts/api/papers";
import { DIMENSIONS } from "@/lib/contracts/graders/review";
import { Badge } from "../ui/badge";
import { inertText } from "../ui/inert-text";
import { Meter } from "../ui/meter";
import { DIMENSION_NAMES, formatRating, MODEL_JUDGMENT, NO_ANSWER_WORDS } from "./wording";

/** `origin` says whose review it is, where it is not the panel's. */
export function ReviewCard({ review, origin }: { review: ReviewView; origin?: string }) {
  const { reviewer, model, prompt, overall, problem, summary, strengths, weaknesses, sections, files } =
    review;
  return (
    <article aria-label={reviewer} className="card space-y-3 p-4 text-sm wrap-anywhere">
      <header className="flex items-start justify-between gap-4">
        <div className="min-w-0 space-y-0.5">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h3 className="text-base font-semibold">{reviewer}</h3>
            <Badge means={MODEL_JUDGMENT}>model’s judgment</Badge>
          </div>
          <p className="text-xs text-muted">
            {origin && `${origin} `}
            {model === null ? "Its model and prompt are not recorded." : <code>{model}</code>}
            {prompt && (
              <>
                , prompt <code title={prompt}>{prompt.slice(0, 8)}</code>
              </>
            )}
          </p>
        </div>
        <p className="shrink-0 text-muted">
          {overall === null ? (
            <span className="font-medium text-ink">No answer</span>
          ) : (
            <>
              <span className="text-2xl leading-7 font-semibold text-ink">{formatRating(overall)}</span> / 10
            </>
          )}
        </p>
      </header>
      {problem && <p>{NO_ANSWER_WORDS[problem]} That is not a score of 0.</p>}
      {review.partial && (
        <p className="font-medium">The paper was too long for this model, which saw only its beginning.</p>
      )}
      <Dimensions review={review} expected={!problem && !origin} />
      {summary && <Prose text={summary} />}
      <div className="divide-y divide-line border-t border-line empty:hidden">
        <Points title="Strengths" points={strengths} />
        <Points title="Weaknesses" points={weaknesses} />
        {sections.map(({ title, text }, at) => (
          <Fold key={at} title={title}>
            <Prose text={text} />
          </Fold>
        ))}
        {files && files.length > 0 && (
          <Fold title={`It read ${counted(files.length, "file")}`}>
            <p className="font-mono text-xs whitespace-pre-line">{files.join("\n")}</p>
          </Fold>
        )}
      </div>
    </article>
  );
}

function Dimensions({ review: { dimensions }, expected }: { review: ReviewView; expected: boolean }) {
  const rated = DIMENSIONS.flatMap((key) =>
    dimensions[key] === undefined ? [] : [[key, dimensions[key]] as const],
  );
  if (rated.length === 0) return expected && <p className="text-muted">It rated no dimension.</p>;
  return (
    <dl className="grid grid-cols-2 gap-x-5 gap-y-2 text-xs sm:grid-cols-3">
      {rated.map(([key, rating]) => (
        <div key={key} className="grid grid-cols-[1fr_auto] content-between gap-x-2 gap-y-0.5">
          <dt className="text-muted">{DIMENSION_NAMES[key]}</dt>
          <dd className="font-semibold">{formatRating(rating)}</dd>
          <dd aria-hidden className="col-span-2">
            <Meter share={rating / 10} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

const Prose = ({ text }: { text: string }) => <p className="whitespace-pre-line">{inertText(text)}</p>;

function Fold({ title, children }: { title: string; children: ReactNode }) {
  return (
    <details className="py-2 last:pb-0">
      <summary className="font-medium">{title}</summary>
      <div className="pt-2">{children}</div>
    </details>
  );
}

function Points({ title, points }: { title: string; points: string[] }) {
  if (points.length === 0) return null;
  return (
    <Fold title={`${title} (${points.length})`}>
      <ul className="notes whitespace-pre-line">
        {points.map((point, at) => (
          <li key={at}>{inertText(point)}</li>
        ))}
      </ul>
    </Fold>
  );
}
