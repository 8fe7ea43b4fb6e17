import { MaintainersHeader } from "@/components/maintainers/header";
import { MessageList } from "@/components/maintainers/message-list";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { BadAddress } from "@/components/ui/bad-address";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Section } from "@/components/ui/section";
import { Switch } from "@/components/ui/switch";
import { messagesQuerySchema } from "@/lib/contracts/api/queue";
import { orRefusal, queryOf, type PageInput } from "@/lib/http/page-input";
import { listMessages } from "@/lib/services/messages/list";
import { maintainersPage } from "../access";

const PATH = "/maintainers/deliveries";

export default async function DeliveriesPage(input: PageInput) {
  const { ctx, actor } = await maintainersPage(PATH);
  const query = await orRefusal(queryOf(messagesQuerySchema, input));
  if ("refusal" in query) return <BadAddress reason={query.refusal} path={PATH} />;
  const { items, nextOffset } = await listMessages(ctx, actor, query);
  const { runner, trouble, limit, offset } = query;
  const filter = { ...(runner && { runner }), ...(trouble && { trouble: "true" }) };

  return (
    <>
      <MaintainersHeader current="Deliveries" />
      <AutoRefresh />
      <Section
        title={`Messages to ${runner ? (items[0]?.runner.name ?? "one runner") : "runners"}${trouble ? " that met trouble" : ""}`}
        about="Newest first. Redelivering is safe: a runner that has seen a message changes nothing. A dropped one was never delivered, and no longer needs to be."
      >
        <div className="flex flex-wrap items-center gap-x-6 gap-y-2 text-sm">
          <Switch
            name="Show"
            means="A message met trouble if a try failed, or it has not been delivered."
            choices={[
              { label: "All", current: !trouble, change: { trouble: null, offset: null } },
              { label: "Met trouble", current: trouble === true, change: { trouble: "true", offset: null } },
            ]}
          />
          {runner && (
            <Link href={PATH} className="link">
              Every runner
            </Link>
          )}
        </div>
        {items.length === 0 ? <Empty>No messages are here.</Empty> : <MessageList messages={items} />}
        <Pager newestFirst {...{ limit, offset, nextOffset, filter }} />
      </Section>
    </>
  );
}
