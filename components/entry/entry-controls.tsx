import type { EntryView } from "@/lib/contracts/api/boards";
import type { ReviewLink } from "@/lib/contracts/api/ledger";
import { Columns } from "../ui/columns";
import { Section } from "../ui/section";
import { CutoffForm, EmbargoForm, RestoreButton, WithdrawForm } from "./entry-forms";
import { ReviewLinks } from "./review-links";

interface Props {
  entry: EntryView;
  links: ReviewLink[];
  maintainer: boolean;
}

/** What its lab and the maintainers can change of an entry. */
export function EntryControls({ entry, links, maintainer }: Props) {
  const { id, inLab, withdrawn, embargoUntil, trainingCutoff, ledger, row } = entry;
  if (!ledger) return null;
  const isPrivate = entry.visibility === "private";
  const mayRestore = ledger.withdrawals.at(-1)?.by === "maintainer" ? maintainer : inLab;
  return (
    <Columns>
      {isPrivate && inLab && !withdrawn && (
        <Section
          title="Embargo"
          about="At this time the entry becomes public by itself, for good. Until then it is private, and you can move the time."
        >
          <EmbargoForm key={embargoUntil} id={id} until={embargoUntil} />
        </Section>
      )}
      {isPrivate && (inLab || links.length > 0) && (
        <Section
          title="Reviewers"
          about="Whoever has a link reads, with no account, what everyone will once the entry is public: never its code or its logs."
        >
          <ReviewLinks id={id} links={links} inLab={inLab} />
        </Section>
      )}
      {!row.people && (
        <Section
          title="Training cut-off"
          about="The latest of its models’. It is set against each task’s source paper. Once it is declared, only a maintainer can move it earlier."
        >
          <CutoffForm key={trainingCutoff} id={id} cutoff={trainingCutoff} />
        </Section>
      )}
      <Section
        title="Withdrawal"
        about={
          withdrawn && !mayRestore
            ? `Only ${inLab ? "a maintainer" : "its lab"} can restore this entry.`
            : "No run is deleted. Submitting the same agent again brings the entry back, with all of them."
        }
      >
        {withdrawn ? (
          mayRestore && <RestoreButton id={id} />
        ) : (
          <WithdrawForm id={id} inLab={inLab} isPublic={!isPrivate} />
        )}
      </Section>
    </Columns>
  );
}
