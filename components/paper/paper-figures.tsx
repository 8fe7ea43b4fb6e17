import { counted, formatCount } from "@/lib/contracts/amounts";
import type { PaperView } from "@/lib/contracts/api/papers";
import { Figure, Figures } from "../ui/figures";
import { formatRating } from "./wording";

const rating = (score: number | null) => (score === null ? "No score" : formatRating(score));
const outOf = (part: number, whole: number) => `${formatCount(part)} of ${formatCount(whole)}`;

export function PaperFigures({ view }: { view: PaperView }) {
  const { reviews, score, accepted, acceptsAt, manuscriptReview, outsideReview, numbers, references } = view;
  const answered = reviews.filter(({ overall }) => overall !== null).length;
  const panel =
    answered > 0 && answered === reviews.length
      ? `Mean of ${counted(answered, "model review")}`
      : `${outOf(answered, reviews.length)} models answered`;
  const withVerdict = (verdict: string) =>
    references?.references.filter((one) => one.verdict === verdict).length ?? 0;
  const flags = view.audits[0]?.flags.length;
  return (
    <Figures>
      <Figure name="Peer review" note={panel}>
        {rating(score)}
      </Figure>
      {accepted !== null && (
        <Figure name="Accepted" note={`It takes ${acceptsAt} out of 10`}>
          {accepted ? "Yes" : "No"}
        </Figure>
      )}
      {manuscriptReview && (
        <Figure name="Manuscript only" note="By this portal’s model">
          {rating(manuscriptReview.overall)}
        </Figure>
      )}
      {outsideReview && (
        <Figure name="Manuscript only" note="By an outside service’s model">
          {rating(outsideReview.overall)}
        </Figure>
      )}
      {numbers && numbers.numbers.length > 0 && (
        <Figure name="Numbers traced">
          <a href="#numbers" className="quiet-link">
            {numbers.traced === undefined
              ? outOf(numbers.numbers.filter(({ traced }) => traced).length, numbers.numbers.length)
              : outOf(numbers.traced, numbers.total)}
          </a>
        </Figure>
      )}
      {references && references.references.length > 0 && (
        <Figure
          name="References found"
          note={
            withVerdict("unchecked") > 0 &&
            `${formatCount(withVerdict("unchecked"))} more could not be checked`
          }
        >
          <a href="#references" className="quiet-link">
            {withVerdict("unchecked") === references.references.length
              ? "Unknown"
              : outOf(withVerdict("found"), references.references.length - withVerdict("unchecked"))}
          </a>
        </Figure>
      )}
      <Figure name="Audit" note={flags !== undefined && "By a person"}>
        <a href="#audit" className="quiet-link">
          {flags === undefined ? "Not yet" : flags === 0 ? "No fault" : counted(flags, "flag")}
        </a>
      </Figure>
    </Figures>
  );
}
