import { Explorer } from "@/components/rubric/explorer";
import { Monitor } from "@/components/rubric/monitor";
import { Reproduction } from "@/components/rubric/reproduction";
import { RubricFigures } from "@/components/rubric/rubric-figures";
import { RunHeader } from "@/components/run/run-header";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { Columns } from "@/components/ui/columns";
import { Section } from "@/components/ui/section";
import { byId } from "@/lib/contracts/api/shared";
import { isFinal } from "@/lib/contracts/status";
import { orNotFound, personalPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getRunRubric } from "@/lib/services/rubrics/get";
import { getRun } from "@/lib/services/runs/get";

const WITHHELD =
  "This rubric is not public, so only maintainers can read its requirements and the judge’s reasons.";

export default async function RubricPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  const run = await orNotFound(getRun(ctx, actor, id));
  const rubric = await orNotFound(getRunRubric(ctx, actor, id));

  return (
    <>
      <div className="space-y-5">
        <RunHeader run={run} tab="rubric" />
        <RubricFigures run={run} rubric={rubric} />
        {!isFinal(run.status) && <AutoRefresh />}
      </div>
      <Section title="Requirements" about={!rubric.readable && WITHHELD}>
        <Explorer run={id} rubric={rubric} unit={run.unit} />
      </Section>
      <Columns>
        <Section title="Reproduction">
          <Reproduction run={run} rubric={rubric} />
        </Section>
        <Section title="Monitor" id="monitor">
          <Monitor run={run} rubric={rubric} />
        </Section>
      </Columns>
    </>
  );
}
