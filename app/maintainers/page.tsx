import { MaintainersHeader } from "@/components/maintainers/header";
import { MaintainerList } from "@/components/maintainers/maintainer-list";
import { Columns } from "@/components/ui/columns";
import { Section } from "@/components/ui/section";
import { LONGEST_PAGE } from "@/lib/http/page-input";
import { listMaintainers } from "@/lib/services/maintainers/list";
import { maintainersPage } from "./access";

export default async function MaintainersPage() {
  const { ctx, actor } = await maintainersPage("/maintainers");
  const maintainers = await listMaintainers(ctx, actor, LONGEST_PAGE);

  return (
    <>
      <MaintainersHeader current="People" />
      <Columns>
        <Section title="Maintainers" about="They see every lab’s work, release held runs and manage runners.">
          <MaintainerList maintainers={maintainers.items} me={actor.userId} />
        </Section>
      </Columns>
    </>
  );
}
