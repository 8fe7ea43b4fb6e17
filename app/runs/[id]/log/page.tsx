import { CitedLog } from "@/components/run/cited-log";
import { LabOnly } from "@/components/run/lab-only";
import { RunHeader } from "@/components/run/run-header";
import { BadAddress } from "@/components/ui/bad-address";
import { citedChunkSchema } from "@/lib/contracts/api/integrity";
import { byId } from "@/lib/contracts/api/shared";
import { orNotFound, personalPage } from "@/lib/http/page";
import { orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { readAround } from "@/lib/services/integrity/cited-log";
import { getRun } from "@/lib/services/runs/get";

export default async function CitedLogPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  const run = await orNotFound(getRun(ctx, actor, id));
  const cited = await orRefusal(queryOf(citedChunkSchema, input));
  if ("refusal" in cited) return <BadAddress reason={cited.refusal} path={`/runs/${id}`} />;
  return (
    <>
      <RunHeader run={run} tab="review" />
      {run.canManage ? (
        <CitedLog run={id} source={cited.source} {...await orNotFound(readAround(ctx, actor, id, cited))} />
      ) : (
        <LabOnly what="the log" />
      )}
    </>
  );
}
