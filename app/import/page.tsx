import { ImportForm } from "@/components/import/import-form";
import { ImportGuide } from "@/components/import/import-guide";
import { PrivateEntries } from "@/components/import/private-entries";
import { BLANK_FIELDS } from "@/components/import/request";
import { CreateLabForm } from "@/components/lab/create-lab-form";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { signedInPage } from "@/lib/http/page";
import { firstValues, LONGEST_PAGE, type PageInput } from "@/lib/http/page-input";
import { getMe } from "@/lib/services/accounts/me";
import { listBenchmarks } from "@/lib/services/benchmarks/get";
import { listPrivateEntries } from "@/lib/services/imports/list";

export default async function ImportPage(input: PageInput) {
  const { benchmark: wanted, lab } = await firstValues(input);
  const query = new URLSearchParams({ ...(wanted && { benchmark: wanted }), ...(lab && { lab }) });
  const { ctx, actor } = await signedInPage(query.size > 0 ? `/import?${query}` : "/import");
  const { labs } = await getMe(ctx, actor);
  const { items } = await listBenchmarks(ctx, LONGEST_PAGE);
  const benchmark = items.find(({ slug }) => slug === wanted)?.slug ?? "";
  const first = {
    ...BLANK_FIELDS,
    benchmark,
    lab: (labs.find(({ slug }) => slug === lab) ?? labs[0])?.slug ?? "",
  };

  return (
    <div className="space-y-6">
      <PageHeader title="Import results">
        <p>Runs that you made elsewhere join a board, labelled self-reported.</p>
      </PageHeader>
      {labs.length > 0 ? (
        <ImportForm
          first={first}
          labs={labs}
          canCreate={actor.maintainer}
          benchmarks={items.map(({ slug, name, tracks }) => ({ slug, name, tracks }))}
        />
      ) : (
        <ImportGuide fields={first}>
          <div className="card p-5">
            <Section
              title="First, name your lab"
              about="Results belong to labs, and the name appears on the board. A lab can be just you. To join one that exists, ask its owner for an invitation."
            >
              <CreateLabForm />
            </Section>
          </div>
        </ImportGuide>
      )}
      <PrivateEntries entries={await listPrivateEntries(ctx, actor)} />
    </div>
  );
}
