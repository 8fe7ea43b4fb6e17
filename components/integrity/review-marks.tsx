import { formatCount } from "@/lib/contracts/amounts";
import type { RowReview } from "@/lib/contracts/review";
import { Badge } from "../ui/badge";
import { REVIEW_MEANINGS } from "./wording";

export function ReviewMarks({ review }: { review: RowReview | null | undefined }) {
  if (!review) return null;
  return (
    <>
      {review.audited && (
        <>
          {" "}
          <Badge means={REVIEW_MEANINGS.auditedEntry}>audited</Badge>
        </>
      )}
      {review.disqualified > 0 && (
        <>
          {" "}
          <Badge alarm means={REVIEW_MEANINGS.disqualified}>
            {formatCount(review.disqualified)} disqualified
          </Badge>
        </>
      )}
    </>
  );
}
