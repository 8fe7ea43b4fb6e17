import type { PaperView } from "@/lib/contracts/api/papers";
import { Empty } from "../ui/notice";
import { Section } from "../ui/section";
import { Audits } from "./audits";
import { Manuscript } from "./manuscript";
import { Numbers } from "./numbers";
import { PaperFigures } from "./paper-figures";
import { References } from "./references";
import { ReviewCard } from "./review-card";

const PANEL = {
  here: "Each model could read the paper and the run’s workspace. The score is their mean, once all have answered.",
  imported: "As they were imported. The score is the mean of the overall scores that were given.",
};

export function ReviewedPaper({ view }: { view: PaperView }) {
  const { paper, run, reviews, manuscriptReview, outsideReview, numbers, references } = view;
  if (!paper)
    return (
      <Empty>
        Grading has found no paper in this run. If there is one, it is shown once the agent has finished.
      </Empty>
    );
  return (
    <>
      <PaperFigures view={view} />
      <div className="grid grid-cols-1 items-start gap-8 lg:grid-cols-[minmax(0,6fr)_minmax(0,5fr)]">
        <Manuscript view={view} paper={paper} />
        <div className="min-w-0 space-y-8">
          <Section title="Peer review" about={run.id === null ? PANEL.imported : PANEL.here}>
            {reviews.length === 0 && <Empty>It has no review.</Empty>}
            {reviews.map((review, at) => (
              <ReviewCard key={at} review={review} />
            ))}
          </Section>
          {(manuscriptReview ?? outsideReview) && (
            <Section
              title="Manuscript only"
              about="A model that read the paper alone, without its code or logs. This is no part of the score."
            >
              {manuscriptReview && (
                <ReviewCard
                  review={manuscriptReview}
                  origin="This portal’s own reviewer, not an outside service:"
                />
              )}
              {outsideReview && (
                <ReviewCard review={outsideReview} origin="An outside service’s review, imported." />
              )}
            </Section>
          )}
          {numbers && <Numbers checked={numbers} run={run.id} />}
          {references && <References checked={references} />}
          <Audits view={view} />
        </div>
      </div>
    </>
  );
}
