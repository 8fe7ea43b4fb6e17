import type { ActRow } from "./rows";

const REVIEWED = /^(flag\.|ruling\.|run\.(disqualified|reinstated|audited|unaudited|tagged))/;

/** The page of what an act was done to. For a public act, that page is public too. */
export function pathOf({ act: { action, subject, detail }, benchmark, entry, submission, run, lab }: ActRow) {
  const kind = action.split(".")[0];
  if (run) return `/runs/${run.id}${REVIEWED.test(action) ? "/review" : kind === "leaf" ? "/rubric" : ""}`;
  if (submission) return `/submissions/${submission}`;
  if (entry) return `/entries/${entry.id}`;
  if (action === "benchmark.edition-pinned")
    return `/benchmarks/${benchmark?.slug}/editions/${Number(detail.number)}`;
  if (kind === "correction") return `/maintainers/corrections/${subject}`;
  if (kind === "snapshot") return `/snapshots/${subject}`;
  if (kind === "runner") return "/maintainers/runners";
  if (kind === "storage") return "/maintainers/storage";
  return lab && `/labs/${lab.slug}`;
}
