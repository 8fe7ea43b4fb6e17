import { ProposalList } from "@/components/drafts/proposal-list";
import { ImportList } from "@/components/import/import-list";
import { Invitations } from "@/components/lab/invitations";
import { Members } from "@/components/lab/members";
import { Secrets } from "@/components/lab/secrets";
import { ApiTokens } from "@/components/lab/tokens";
import { QuotaUse } from "@/components/maintainers/quota-use";
import { ManualLink } from "@/components/manual/manual-link";
import { SubmissionList } from "@/components/submission/submission-list";
import { BadAddress } from "@/components/ui/bad-address";
import { Column, Columns } from "@/components/ui/columns";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { Section } from "@/components/ui/section";
import { bySlug, pagingSchema } from "@/lib/contracts/api/shared";
import { orNotFound, signedInPage } from "@/lib/http/page";
import { LONGEST_PAGE, orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { listProposals } from "@/lib/services/drafts/list";
import { listImports } from "@/lib/services/imports/list";
import { getLab } from "@/lib/services/labs/get";
import { getQuota } from "@/lib/services/queue/quota";
import { listSecrets } from "@/lib/services/secrets/list";
import { listSubmissions } from "@/lib/services/submissions/list";

const PAGE_LENGTH = 10;

export default async function LabPage(input: PageInput) {
  const { slug } = await paramsOf(bySlug, input);
  const { ctx, actor } = await signedInPage(`/labs/${slug}`);
  const lab = await orNotFound(getLab(ctx, actor, slug));
  const query = await orRefusal(queryOf(pagingSchema.pick({ offset: true }), input));
  if ("refusal" in query) return <BadAddress reason={query.refusal} path={`/labs/${slug}`} />;
  const paging = { ...query, limit: PAGE_LENGTH };
  const { items, nextOffset } = await listSubmissions(ctx, actor, { lab: slug, ...paging });
  const imports = await listImports(ctx, actor, { lab: slug, offset: 0, limit: PAGE_LENGTH });
  const secrets = await listSecrets(ctx, actor, slug);
  const quota = await getQuota(ctx, actor, slug);
  const proposals = await listProposals(ctx, actor, slug, LONGEST_PAGE);

  return (
    <>
      <PageHeader
        title={lab.name}
        trail={[{ href: "/account", label: "Your account" }]}
        actions={
          lab.role !== null && (
            <>
              <Link href={`/import?lab=${slug}`} className="button">
                Import results
              </Link>
              <Link href={`/submit?lab=${slug}`} className="button button-primary">
                New submission
              </Link>
            </>
          )
        }
      >
        {lab.role === null && <p>You see this lab as a maintainer, and are not a member of it.</p>}
      </PageHeader>
      <Columns>
        <Column>
          <Section title="Submissions">
            <SubmissionList submissions={items} />
            <Pager newestFirst {...paging} nextOffset={nextOffset} />
          </Section>
          {imports.items.length > 0 && (
            <Section
              title="Imports"
              about={
                <>
                  {imports.nextOffset !== null && `The latest ${PAGE_LENGTH}. `}Each leads to the lab’s rows
                  on its board. Entries that are still private are on{" "}
                  <Link href={`/import?lab=${slug}`} className="link">
                    the Import page
                  </Link>
                  .
                </>
              }
            >
              <ImportList imports={imports.items} />
            </Section>
          )}
          <Section
            title="Secrets"
            id="secrets"
            about={
              <>
                Model keys and other keys that the lab’s agents{" "}
                <ManualLink page="secrets">name in agent.toml</ManualLink>. They are stored encrypted, and
                never shown again.
              </>
            }
          >
            <Secrets lab={lab} secrets={secrets} />
          </Section>
          <Section
            title="API tokens"
            id="tokens"
            about={
              <>
                A token acts as its holder in this lab, for{" "}
                <ManualLink page="cli">the command line</ManualLink> and{" "}
                <ManualLink page="api">the API</ManualLink>.
              </>
            }
          >
            <ApiTokens lab={lab} isMaintainer={actor.maintainer} />
          </Section>
        </Column>
        <Column>
          <Section
            title="Quota"
            about="The hours of runs that the lab may reserve. Each run counts at its time limit, however long it takes."
          >
            <QuotaUse quota={quota} />
          </Section>
          <Section title="Members">
            <Members lab={lab} me={actor.userId} />
          </Section>
          {lab.canAdminister && (
            <Section title="Invitations" about="Each is a link that admits one person.">
              <Invitations lab={lab} />
            </Section>
          )}
          <Section
            title="Proposed tasks"
            id="proposals"
            about="A lab can offer a task to a benchmark, for the maintainers to review."
          >
            <ProposalList proposals={proposals.items} />
            {lab.role !== null && (
              <Link href={`/labs/${slug}/proposals/new`} className="button">
                Propose a task
              </Link>
            )}
          </Section>
        </Column>
      </Columns>
    </>
  );
}
