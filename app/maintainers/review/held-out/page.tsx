import { HoldoutList } from "@/components/integrity/holdout-list";
import { MaintainersHeader } from "@/components/maintainers/header";
import { Empty } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Switch } from "@/components/ui/switch";
import { firstValues, LONGEST_PAGE, type PageInput } from "@/lib/http/page-input";
import { listBenchmarks } from "@/lib/services/benchmarks/get";
import { listHoldouts } from "@/lib/services/integrity/held-out";
import { maintainersPage } from "../../access";

export default async function HeldOutPage(input: PageInput) {
  const { ctx } = await maintainersPage("/maintainers/review/held-out");
  const all = (await listBenchmarks(ctx, LONGEST_PAGE)).items;
  const asked = (await firstValues(input)).benchmark;
  const chosen = all.find(({ slug }) => slug === asked) ?? all.find(({ runnable }) => runnable) ?? all[0];
  const choices = all.map(({ slug, name }) => ({
    label: name,
    current: slug === chosen?.slug,
    change: { benchmark: slug },
  }));

  return (
    <>
      <MaintainersHeader current="Review" />
      <Section
        title="Held-out tasks"
        about="The public sees a held-out task’s title, summary, metrics and scores, but not its instruction, nor its runs’ trajectories, papers and rubrics. A lab still reads its own runs. This makes no new version."
      >
        {chosen ? (
          <>
            <Switch
              name="Benchmark"
              means="Every task that it has published is listed, the retired ones too."
              choices={[
                {
                  label: chosen.name,
                  current: true,
                  change: { benchmark: chosen.slug },
                  menu: { label: "Choose a benchmark", choices },
                },
              ]}
            />
            <HoldoutList slug={chosen.slug} tasks={(await listHoldouts(ctx, chosen.slug)).tasks} />
          </>
        ) : (
          <Empty>There is no benchmark yet.</Empty>
        )}
      </Section>
    </>
  );
}
