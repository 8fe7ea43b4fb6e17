import { RunInspections } from "@/components/inspection/inspections";
import { RunReview } from "@/components/integrity/run-review";
import { RunHeader } from "@/components/run/run-header";
import { byId } from "@/lib/contracts/api/shared";
import { orNotFound, personalPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { isMaintainer } from "@/lib/services/actor";
import { listInspections } from "@/lib/services/inspections/list";
import { getRunReview } from "@/lib/services/integrity/run";
import { getRun } from "@/lib/services/runs/get";

export default async function RunReviewPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  const run = await orNotFound(getRun(ctx, actor, id));
  // Before the flags, so that the page has an inspection's flag by the time that it stops refreshing.
  const inspections = isMaintainer(actor) && (await listInspections(ctx, actor, id));
  return (
    <>
      <RunHeader run={run} tab="review" />
      <RunReview run={run} review={await getRunReview(ctx, actor, id)}>
        {inspections && <RunInspections {...inspections} ids={{ run: id, submission: run.submission.id }} />}
      </RunReview>
    </>
  );
}
