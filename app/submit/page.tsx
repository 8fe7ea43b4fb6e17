import { trackInWords } from "@/components/board/track-limits";
import { CreateLabForm } from "@/components/lab/create-lab-form";
import type { Named } from "@/components/submit/choices";
import { SubmitForm } from "@/components/submit/submit-form";
import { SubmitGuide } from "@/components/submit/submit-guide";
import { Link } from "@/components/ui/link";
import { Empty, Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import type { TrackView } from "@/lib/contracts/api/shared";
import { signedInPage } from "@/lib/http/page";
import { firstValues, LONGEST_PAGE, type PageInput } from "@/lib/http/page-input";
import { getMe } from "@/lib/services/accounts/me";
import { listReadyAgents } from "@/lib/services/agents/ready";
import { listBenchmarks } from "@/lib/services/benchmarks/get";
import { standingRules } from "@/lib/services/rules/get";
import { listSecrets } from "@/lib/services/secrets/list";
import { listModelChoices } from "@/lib/services/submissions/choices";

function offered(track: TrackView) {
  const { slug, name, limits } = track;
  if (!limits || limits.extends) return [];
  return [{ slug, name, hasBudget: limits.budgetUsd > 0, inWords: trackInWords(track) }];
}

export default async function SubmitPage(input: PageInput) {
  const { benchmark: wanted, lab } = await firstValues(input);
  const query = new URLSearchParams({ ...(wanted && { benchmark: wanted }), ...(lab && { lab }) });
  const { ctx, actor } = await signedInPage(query.size > 0 ? `/submit?${query}` : "/submit");
  const { user, labs } = await getMe(ctx, actor);
  const { items: all } = await listBenchmarks(ctx, LONGEST_PAGE);
  const items = all.filter(({ runnable }) => runnable);
  const described = all.find(({ slug, runnable }) => slug === wanted && !runnable);
  const benchmark = items.find(({ slug }) => slug === wanted) ?? items[0];
  const first = benchmark && {
    benchmark: benchmark.slug,
    lab: (labs.find(({ slug }) => slug === lab) ?? labs[0])?.slug,
    private: false,
    smoke: false,
    privateSource: false,
  };
  const withSecrets = async ({ slug, name }: Named) => {
    const secrets = (await listSecrets(ctx, actor, slug)).filter(({ readable }) => readable);
    return { slug, name, secrets: secrets.map(({ name }) => name) };
  };

  return (
    <div className="space-y-6">
      <PageHeader title="Submit an agent">
        <p>
          It is run and graded here, on a benchmark whose tasks this portal holds. Runs that you made
          elsewhere can be{" "}
          <Link href="/import" className="link">
            imported
          </Link>
          .
        </p>
      </PageHeader>
      {described && (
        <Notice>
          <p>
            This portal does not hold the files of {described.name}’s tasks, so it cannot run an agent on
            them. Run it yourself and{" "}
            <Link href={`/import?benchmark=${described.slug}`} className="link">
              import the results
            </Link>
            .
          </p>
        </Notice>
      )}
      {!first ? (
        <Empty>
          No benchmark here has its tasks’ files, so there is nothing to submit to. Ask a maintainer.
        </Empty>
      ) : labs.length > 0 ? (
        <SubmitForm
          first={first}
          labs={await Promise.all(labs.map(withSecrets))}
          benchmarks={await Promise.all(
            items.map(async ({ slug, name, tasks }) => ({
              slug,
              name,
              hasPapers: tasks.some(({ grading }) => grading?.kind === "review"),
              tracks: (await standingRules(ctx, slug)).tracks
                .filter(({ closed }) => !closed)
                .flatMap(offered),
            })),
          )}
          ready={await listReadyAgents(ctx)}
          providers={await listModelChoices(ctx)}
          maintainer={user?.maintainer ?? false}
        />
      ) : (
        <SubmitGuide options={first}>
          <div className="card p-5">
            <Section
              title="First, name your lab"
              about="Agents are submitted by labs, and the name appears on the board. A lab can be just you. To join one that exists, ask its owner for an invitation."
            >
              <CreateLabForm />
            </Section>
          </div>
        </SubmitGuide>
      )}
    </div>
  );
}
