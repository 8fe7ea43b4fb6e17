import type { EditionSummary } from "@/lib/contracts/api/corrections";
import { Link } from "../ui/link";
import { Time } from "../ui/time";

/** One line above a board whose tasks or scoring have been changed. */
export function LatestCorrection({ slug, edition }: { slug: string; edition: EditionSummary | undefined }) {
  if (!edition?.note) return null;
  return (
    <p className="max-w-4xl truncate text-[0.8125rem] text-muted sm:text-sm">
      <Link href={`/benchmarks/${slug}/changes?topic=editions`} className="link">
        Corrected <Time at={edition.pinnedAt} />
      </Link>
      : {edition.note}
    </p>
  );
}
