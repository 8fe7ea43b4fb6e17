import { openReviewLink } from "@/lib/http/review-links";

export const GET = openReviewLink;
