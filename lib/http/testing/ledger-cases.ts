import { ok } from "@/lib/services/testing/caller";
import { LAB_OR_MAINTAINER, SIGNED_IN_LAB } from "./statuses";

const LINK = { label: "venue" };
const of = ({ entry }, rest) => `/entries/${entry.id}/${rest}`;

// The rows that follow these need the scene as it was, so each withdrawal is undone by the next row.
export const ledgerCases = [
  ["withdrawEntry", ({ open }) => [of(open, "withdraw"), { json: {} }], LAB_OR_MAINTAINER],
  ["restoreEntry", ({ open }) => [of(open, "restore")], LAB_OR_MAINTAINER],
  ["withdrawEntry", ({ hidden }) => [of(hidden, "withdraw"), { json: {} }], SIGNED_IN_LAB],
  ["restoreEntry", ({ hidden }) => [of(hidden, "restore")], SIGNED_IN_LAB],
  [
    "setEmbargo",
    ({ hidden }) => [of(hidden, "embargo"), { json: { until: null } }],
    [401, 404, 200, 200, 200, 403],
  ],
  [
    "setTrainingCutoff",
    ({ open }) => [of(open, "training-cutoff"), { json: { cutoff: "2025-03" } }],
    LAB_OR_MAINTAINER,
  ],
  ["listReviewLinks", ({ hidden }) => [of(hidden, "review-links")], SIGNED_IN_LAB],
  ["listReviewLinks", ({ open }) => [of(open, "review-links")], LAB_OR_MAINTAINER],
  [
    "createReviewLink",
    ({ hidden }) => [of(hidden, "review-links"), { json: LINK }],
    [401, 404, 201, 403, 201, 403],
  ],
  [
    "revokeReviewLink",
    async ({ hidden, callers }) => {
      const path = of(hidden, "review-links");
      return [`${path}/${(await ok(callers.owner.post(path, LINK))).id}`];
    },
    SIGNED_IN_LAB,
  ],
];
