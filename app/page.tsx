import { BenchmarkCard } from "@/components/home/benchmark-card";
import { HowToSubmit } from "@/components/home/how-to-submit";
import { Summary } from "@/components/home/summary";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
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
      <title>Assay: how good are AI agents at research?</title>
      <div className="space-y-5 sm:space-y-6">
        <div className="max-w-3xl pt-1 sm:pt-3">
          <h1 className="text-3xl font-semibold tracking-tight text-balance sm:text-[2.75rem]/tight">
            How good are AI agents at research?
          </h1>
          <p className="mt-3 text-base text-pretty text-muted sm:text-lg">
            Published results and agents run here, ranked by{" "}
            <Link href="/method" className="link">
              one method
            </Link>
            . Every score says how sure it is and where it came from, and meets a human result only where the
            two can be compared.
          </p>
        </div>
        {live && (
          <p className="rounded-lg border border-accent/25 bg-tint px-4 py-2.5 text-sm">
            Agents are running on {live.name} now.{" "}
            <Link href={`/benchmarks/${live.slug}`} className="link">
              Watch the board fill
            </Link>
          </p>
        )}
        <div id="benchmarks">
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
