import { notFound } from "next/navigation";
import { PROVENANCE_WORDS } from "@/components/board/provenances";
import { ReviewedPaper } from "@/components/paper/reviewed-paper";
import { Badge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page-header";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { orNotFound, personalPage } from "@/lib/http/page";
import { firstValues, paramsOf, type PageInput } from "@/lib/http/page-input";
import { getImportedPaper } from "@/lib/services/papers/imported";

const IMPORTED = PROVENANCE_WORDS["self-reported"];

export default async function ImportedPaperPage(input: PageInput) {
  const params = await paramsOf(endpoints.getImportedPaper.params, input);
  const query = endpoints.getImportedPaper.query.safeParse(await firstValues(input)).data ?? notFound();
  const { ctx, actor } = await personalPage();
  const view = await orNotFound(getImportedPaper(ctx, actor, { ...params, ...query }));
  const { benchmark, entry, task, run, paper } = view;
  const which = `Run ${run.name} of ${entry.name} on ${task.title}`;
  return (
    <>
      <PageHeader
        title={paper?.title ?? "Untitled paper"}
        tabTitle={`Paper · ${which}`}
        trail={[
          { href: `/benchmarks/${benchmark.slug}`, label: benchmark.name },
          { href: `/entries/${entry.id}`, label: entry.name },
          { href: `/entries/${entry.id}/tasks/${task.slug}`, label: task.title },
        ]}
        marks={<Badge means={IMPORTED.means}>{IMPORTED.name}</Badge>}
      >
        <p>{which}. The paper and its reviews were made elsewhere, and imported.</p>
      </PageHeader>
      <ReviewedPaper view={view} />
    </>
  );
}
