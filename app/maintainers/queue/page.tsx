import { MaintainersHeader } from "@/components/maintainers/header";
import { QueueList, StalledList } from "@/components/maintainers/queue-list";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { BadAddress } from "@/components/ui/bad-address";
import { Empty } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Section } from "@/components/ui/section";
import { counted } from "@/lib/contracts/amounts";
import { pagingSchema } from "@/lib/contracts/api/shared";
import { orRefusal, queryOf, type PageInput } from "@/lib/http/page-input";
import { listQueue } from "@/lib/services/queue/list";
import { maintainersPage } from "../access";

const PATH = "/maintainers/queue";

export default async function QueuePage(input: PageInput) {
  const { ctx, actor } = await maintainersPage(PATH);
  const paging = await orRefusal(queryOf(pagingSchema, input));
  if ("refusal" in paging) return <BadAddress reason={paging.refusal} path={PATH} />;
  const { items, nextOffset, total, unserved, stalled } = await listQueue(ctx, actor, paging);

  return (
    <>
      <MaintainersHeader current="Queue" />
      <AutoRefresh />
      {stalled.length > 0 && (
        <Section
          title="Held and paused"
          about="A held run waits for a maintainer to release it, and a paused one for its provider or its lab."
        >
          <StalledList runs={stalled} />
        </Section>
      )}
      <Section
        title={`Waiting: ${counted(total, "run")}`}
        about={`Labs take turns, by the time that their runs reserve. A place counts the runs that compete for the same runners.${unserved > 0 ? ` No runner can serve ${unserved} of these, which are listed last.` : ""}`}
      >
        {total === 0 ? <Empty>No run is waiting for a runner.</Empty> : <QueueList runs={items} />}
        <Pager {...paging} nextOffset={nextOffset} />
      </Section>
    </>
  );
}
