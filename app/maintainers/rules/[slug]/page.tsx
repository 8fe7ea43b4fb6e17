import { NewTrack } from "@/components/rules/new-track";
import { RulesForm } from "@/components/rules/rules-form";
import { RulesStateBadge } from "@/components/rules/state-badge";
import { TrackList } from "@/components/rules/track-list";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { bySlug } from "@/lib/contracts/api/shared";
import { orNotFound } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getRules } from "@/lib/services/rules/get";
import { fixedTracks } from "@/lib/services/rules/tracks";
import { maintainersPage } from "../../access";

export default async function BenchmarkRulesPage(input: PageInput) {
  const { slug } = await paramsOf(bySlug, input);
  const { ctx, actor } = await maintainersPage(`/maintainers/rules/${slug}`);
  const rules = await orNotFound(getRules(ctx, actor, slug));
  const fixed = await fixedTracks(ctx, actor, slug);

  return (
    <>
      <PageHeader
        title={`Rules of ${rules.benchmark.name}`}
        trail={[
          { href: "/maintainers", label: "Maintainers" },
          { href: "/maintainers/rules", label: "Rules" },
        ]}
        marks={<RulesStateBadge state={rules.state} />}
      >
        <p>
          They hold for submissions, extensions and imports. Runs that are already submitted go on. Each
          change is shown in{" "}
          <Link href={`/benchmarks/${slug}/changes`} className="link">
            the board’s public history
          </Link>
          .
        </p>
      </PageHeader>
      <Section
        title="Times and quotas"
        about="Results are refused from the closing time itself. Smoke runs, and submissions cancelled while queued, use no quota. Private and withdrawn entries count."
      >
        <RulesForm rules={rules} />
      </Section>
      <Section
        title="Tracks"
        about="The limits that runs share. Agents go to the first open track unless they name another. A closed track keeps its entries and takes no more runs."
      >
        {rules.tracks.length > 0 ? (
          <TrackList rules={rules} fixed={fixed} />
        ) : (
          <Empty>It has no tracks. Add the first below.</Empty>
        )}
        <NewTrack rules={rules} />
      </Section>
    </>
  );
}
