import { DraftEditor } from "@/components/drafts/draft-editor";
import { draftPath } from "@/components/drafts/paths";
import { byId } from "@/lib/contracts/api/shared";
import { orNotFound } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getCuratedDraft } from "@/lib/services/task-history/curation";
import { maintainersPage } from "../../access";

export default async function DraftPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await maintainersPage(draftPath(id));
  const { draft, check } = await orNotFound(getCuratedDraft(ctx, actor, id));
  return <DraftEditor draft={draft} check={check} forLab={false} />;
}
