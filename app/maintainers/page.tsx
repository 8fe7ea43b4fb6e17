import { Agenda } from "@/components/maintainers/agenda";
import { MaintainersHeader } from "@/components/maintainers/header";
import { HostingGuide } from "@/components/maintainers/hosting-guide";
import { MaintainerList } from "@/components/maintainers/maintainer-list";
import { Columns } from "@/components/ui/columns";
import { Section } from "@/components/ui/section";
import { LONGEST_PAGE } from "@/lib/http/page-input";
import { getAgenda } from "@/lib/services/maintainers/agenda";
import { listMaintainers } from "@/lib/services/maintainers/list";
import { maintainersPage } from "./access";

export default async function MaintainersPage() {
  const { ctx, actor } = await maintainersPage("/maintainers");
  const maintainers = await listMaintainers(ctx, actor, LONGEST_PAGE);

  return (
    <>
      <MaintainersHeader current="Overview" />
      <Agenda counts={await getAgenda(ctx, actor)} />
      <Columns>
        <Section
          title="Who maintains this portal"
          about="They see every lab’s work, and can do all that is on these pages."
        >
          <MaintainerList maintainers={maintainers.items} me={actor.userId} />
        </Section>
        <HostingGuide />
      </Columns>
    </>
  );
}
