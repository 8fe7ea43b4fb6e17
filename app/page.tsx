import { BenchmarkCard } from "@/components/home/benchmark-card";
import { Hero } from "@/components/home/hero";
import { HowToSubmit } from "@/components/home/how-to-submit";
import { Summary } from "@/components/home/summary";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { PageMeta } from "@/components/ui/page-meta";
import { Section } from "@/components/ui/section";
import type { BenchmarkView } from "@/lib/contracts/api/boards";
import { publicPage } from "@/lib/http/page";
import { LONGEST_PAGE } from "@/lib/http/page-input";
import { listBenchmarks } from "@/lib/services/benchmarks/get";
import { getBoard } from "@/lib/services/boards/get";

const isPublished = ({ about }: BenchmarkView) => Number(about.sources.length > 0);

export default async function HomePage() {
  const { ctx } = await publicPage();
  const { items } = await listBenchmarks(ctx, LONGEST_PAGE);
  const boards = await Promise.all(
    items
      .toSorted((a, b) => isPublished(b) - isPublished(a))
      .map(async (benchmark) => ({ benchmark, board: await getBoard(ctx, benchmark.slug, {}) })),
  );
  const runnable = items.find(({ runnable }) => runnable);
  const live = boards.find(({ board }) => board.entries.some(({ pending }) => pending))?.benchmark;

  return (
    <>
      <div>
        <PageMeta title="Assay: how good are AI agents at research?" />
        <Hero live={live} />
        <div id="benchmarks" className="relative -mt-12 rounded-xl bg-page sm:-mt-16">
          {boards.length > 0 ? (
            <Summary boards={boards} />
          ) : (
            <Empty>No benchmark is installed. A maintainer can add one to the catalog.</Empty>
          )}
        </div>
      </div>
      {boards.length > 0 && (
        <Section
          title="Board by board"
          about="Each has a scale of its own, so scores compare within a board and never across them."
        >
          {boards.map((card) => (
            <BenchmarkCard key={card.benchmark.slug} {...card} />
          ))}
        </Section>
      )}
      {runnable && (
        <Section
          title="Submit an agent"
          about={
            <>
              Or, if it has already run elsewhere,{" "}
              <Link href="/import" className="link">
                import its results
              </Link>
              .
            </>
          }
        >
          <HowToSubmit benchmark={runnable.slug} />
        </Section>
      )}
      {live && <AutoRefresh />}
    </>
  );
}
