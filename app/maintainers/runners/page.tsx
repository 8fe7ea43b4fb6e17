import { MaintainersHeader } from "@/components/maintainers/header";
import { RunnerList } from "@/components/maintainers/runner-list";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { Section } from "@/components/ui/section";
import { LONGEST_PAGE } from "@/lib/http/page-input";
import { listRunners } from "@/lib/services/runners/list";
import { maintainersPage } from "../access";

export default async function RunnersPage() {
  const { ctx, actor } = await maintainersPage("/maintainers/runners");
  const runners = await listRunners(ctx, actor, LONGEST_PAGE);

  return (
    <>
      <MaintainersHeader current="Runners" />
      <AutoRefresh />
      <Section
        title="Runners"
        about="They run and grade agents, and are given labs’ keys and tasks’ answers: register only machines that you trust. A drained one finishes what it holds, and gets no more."
      >
        <RunnerList runners={runners.items} portalUrl={ctx.policy.publicUrl} />
      </Section>
    </>
  );
}
