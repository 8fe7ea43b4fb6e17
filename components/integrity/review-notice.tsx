import { counted } from "@/lib/contracts/amounts";
import type { RunReviewView } from "@/lib/contracts/api/integrity";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";

/** What a run's overview must not leave unsaid. */
export function ReviewNotice({
  id,
  review: { record, flags, canReply },
}: {
  id: string;
  review: RunReviewView;
}) {
  const more = (label: string) => (
    <Link href={`/runs/${id}/review`} className="link">
      {label}
    </Link>
  );
  const at = record.findLastIndex(({ act }) => act === "disqualified" || act === "reinstated");
  const ruling = record[at];
  if (ruling?.act === "disqualified") {
    const replied = record.slice(at).some(({ act }) => act === "replied");
    return (
      <Notice title="Why it was disqualified">
        <p className="whitespace-pre-wrap wrap-anywhere">{inertText(ruling.text ?? "")}</p>
        <p>
          {more(replied ? "Read the lab’s reply" : canReply ? "See the ruling, and reply" : "See the ruling")}
        </p>
      </Notice>
    );
  }
  const open = flags.filter(({ state, current }) => state === "open" && current).length;
  return (
    open > 0 && (
      <Notice>
        <p>It has {more(counted(open, "open flag"))}, which only maintainers see.</p>
      </Notice>
    )
  );
}
