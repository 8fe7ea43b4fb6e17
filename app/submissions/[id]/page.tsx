import { LiveSubmission } from "@/components/submission/live-submission";
import { byId } from "@/lib/contracts/api/shared";
import { orNotFound, personalPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getSubmission } from "@/lib/services/submissions/get";

export default async function SubmissionPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  return <LiveSubmission key={id} first={await orNotFound(getSubmission(ctx, actor, id))} />;
}
