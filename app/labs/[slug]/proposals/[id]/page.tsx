import { notFound, redirect } from "next/navigation";
import { DraftEditor } from "@/components/drafts/draft-editor";
import { draftPath, proposalPath } from "@/components/drafts/paths";
import { isProposalState } from "@/components/drafts/wording";
import { byId, bySlug } from "@/lib/contracts/api/shared";
import { orNotFound, signedInPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getDraft } from "@/lib/services/drafts/get";

export default async function ProposalPage(input: PageInput) {
  const { slug, id } = await paramsOf(bySlug.extend(byId.shape), input);
  const { ctx, actor } = await signedInPage(proposalPath(slug, id));
  const draft = await orNotFound(getDraft(ctx, actor, id));
  if (draft.proposal?.lab.slug !== slug) notFound();
  // Only a maintainer gets this far with one that is accepted, or another lab's.
  if (!draft.editable || !isProposalState(draft.state)) redirect(draftPath(id));
  return <DraftEditor draft={draft} check={null} forLab />;
}
