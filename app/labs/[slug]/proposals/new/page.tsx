import { NewTask } from "@/components/drafts/new-task";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { bySlug } from "@/lib/contracts/api/shared";
import { orNotFound, signedInPage } from "@/lib/http/page";
import { firstValues, LONGEST_PAGE, paramsOf, type PageInput } from "@/lib/http/page-input";
import { listBenchmarks } from "@/lib/services/benchmarks/get";
import { getLab } from "@/lib/services/labs/get";

export default async function ProposePage(input: PageInput) {
  const { slug } = await paramsOf(bySlug, input);
  const { ctx, actor } = await signedInPage(`/labs/${slug}/proposals/new`);
  const lab = await orNotFound(getLab(ctx, actor, slug));
  const { items } = await listBenchmarks(ctx, LONGEST_PAGE);
  return (
    <div className="space-y-6">
      <PageHeader title="Propose a task" trail={[{ href: `/labs/${slug}#proposals`, label: lab.name }]} />
      {lab.role === null ? (
        <Notice>Only a member of this lab can propose a task in its name.</Notice>
      ) : (
        <NewTask benchmarks={items} wanted={(await firstValues(input)).benchmark} lab={slug} />
      )}
    </div>
  );
}
