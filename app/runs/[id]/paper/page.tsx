import { ReviewedPaper } from "@/components/paper/reviewed-paper";
import { HeldOut } from "@/components/run/lab-only";
import { RunHeader } from "@/components/run/run-header";
import { byId } from "@/lib/contracts/api/shared";
import { orNotFound, personalPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getRunPaper } from "@/lib/services/papers/of-run";
import { getRun } from "@/lib/services/runs/get";

export default async function RunPaperPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  const run = await orNotFound(getRun(ctx, actor, id));
  const header = <RunHeader run={run} tab="paper" />;
  if (run.marks.heldOut && !run.canManage) {
    return (
      <>
        {header}
        <HeldOut what="the paper" />
      </>
    );
  }

  const view = await orNotFound(getRunPaper(ctx, actor, id));
  const title = view.paper?.title;
  return (
    <>
      {header}
      {title && <p className="max-w-4xl text-xl font-semibold tracking-tight">{title}</p>}
      <ReviewedPaper view={view} />
    </>
  );
}
