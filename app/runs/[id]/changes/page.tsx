import { ChangeBrowser } from "@/components/run/files/change-browser";
import { NothingSaved, SavedNote } from "@/components/run/files/saved-note";
import { LabOnly } from "@/components/run/lab-only";
import { RunHeader } from "@/components/run/run-header";
import { Section } from "@/components/ui/section";
import { byId } from "@/lib/contracts/api/shared";
import { orNotFound, personalPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getRun } from "@/lib/services/runs/get";

export default async function ChangesPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  const run = await orNotFound(getRun(ctx, actor, id));
  const saved = run.files?.workspace;

  return (
    <>
      <RunHeader run={run} tab="changes" />
      {run.files ? (
        <Section title="Changes to the workspace" about={saved && <SavedNote saved={saved} />}>
          {saved ? (
            <ChangeBrowser run={id} />
          ) : (
            <NothingSaved status={run.status} expired={run.files.expired?.workspace} />
          )}
        </Section>
      ) : (
        <LabOnly what="its changes" />
      )}
    </>
  );
}
