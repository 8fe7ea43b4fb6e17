import { MaintainersHeader } from "@/components/maintainers/header";
import { QuotaList } from "@/components/maintainers/quota-list";
import { BadAddress } from "@/components/ui/bad-address";
import { Pager } from "@/components/ui/pager";
import { Section } from "@/components/ui/section";
import { pagingSchema } from "@/lib/contracts/api/shared";
import { orRefusal, queryOf, type PageInput } from "@/lib/http/page-input";
import { listQuotas } from "@/lib/services/queue/manage-quotas";
import { maintainersPage } from "../access";

const PATH = "/maintainers/quotas";

export default async function QuotasPage(input: PageInput) {
  const { ctx, actor } = await maintainersPage(PATH);
  const paging = await orRefusal(queryOf(pagingSchema, input));
  if ("refusal" in paging) return <BadAddress reason={paging.refusal} path={PATH} />;
  const { items, nextOffset, defaultHours } = await listQuotas(ctx, actor, paging);

  return (
    <>
      <MaintainersHeader current="Labs" />
      <Section
        title="Labs and their quotas"
        about="Hours of runs in any 30 days, with each run counted at its time limit. A run that is held, or was cancelled while queued, uses none. A lower quota stops no run that is already submitted."
      >
        <QuotaList quotas={items} defaultHours={defaultHours} />
        <Pager {...paging} nextOffset={nextOffset} />
      </Section>
    </>
  );
}
