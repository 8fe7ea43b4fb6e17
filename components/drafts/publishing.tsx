import type { DraftView } from "@/lib/contracts/api/drafts";
import { shortVersion } from "../task/version-badge";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { Section } from "../ui/section";
import { correctionPath, curatedPath } from "./paths";

export function Publishing({ draft, dirty }: { draft: DraftView; dirty: boolean }) {
  return (
    <Section title="Publication">
      <div className="space-y-3 text-sm">
        <Step draft={draft} dirty={dirty} />
      </div>
    </Section>
  );
}

function Step({ draft, dirty }: { draft: DraftView; dirty: boolean }) {
  const { id, hash, state, benchmark, task, published, correctionId } = draft;
  if (state === "published" || state === "retired") {
    return (
      <p>
        This draft was published, and no longer changes.{" "}
        <Link href={curatedPath(benchmark.slug, task)} className="link">
          See the task as it is now
        </Link>
        .
      </p>
    );
  }
  if (correctionId) {
    return (
      <>
        <p>Its correction is waiting. Until that is applied or discarded, the draft cannot change.</p>
        <Link href={correctionPath(correctionId)} className="button button-primary">
          Open the preview
        </Link>
      </>
    );
  }

  const publish = async (replaces?: string) => {
    const made = await api("POST /task-drafts/{id}/publish", { params: { id }, body: { hash, replaces } });
    return correctionPath(made.correctionId);
  };
  const obstacle =
    (dirty && "Save your changes, and check them.") ||
    (hash === published && "Change something first.") ||
    (draft.problems.length > 0 && "Mend what is named above first.") ||
    (state !== "checked" && "It must pass its check first.");

  return (
    <>
      <p className="text-muted">
        {published
          ? `It will replace version ${shortVersion(published)} on ${benchmark.name}.`
          : `It will be added to ${benchmark.name}, where an entry is ranked only once it has runs on every task.`}{" "}
        You first see the runs affected and how ranks move. No board changes until you apply that, with a
        public note.
      </p>
      {draft.outdated && (
        <Notice alarm title="The published task has changed since this draft began">
          <p>Publishing this draft would undo that change.</p>
        </Notice>
      )}
      {obstacle ? (
        <p className="font-medium">{obstacle}</p>
      ) : draft.outdated ? (
        <ConfirmButton
          label="Preview the publication"
          question="Undo the other change?"
          confirm="Preview it all the same"
          action={() => publish(published ?? undefined)}
        >
          This draft holds nothing of what was published after it began.
        </ConfirmButton>
      ) : (
        <ActionButton tone="primary" action={() => publish()}>
          Preview the publication
        </ActionButton>
      )}
    </>
  );
}
