import type { BenchmarkView } from "@/lib/contracts/api/boards";
import { Link } from "../ui/link";

/** It continues the site's header, and leaves room at its foot for the summary to overlap. */
export function Hero({ live }: { live: BenchmarkView | undefined }) {
  return (
    <div className="masthead -mt-5 pt-7 pb-19 sm:-mt-9 sm:pt-12 sm:pb-26">
      <h1 className="font-serif text-4xl/10 font-semibold tracking-tight text-balance sm:text-[3.5rem]/[1.08]">
        How good are AI agents at research?
      </h1>
      <p className="mt-4 max-w-4xl text-base text-pretty text-muted sm:text-lg">
        Results from papers and from agents run here, ranked by{" "}
        <Link href="/method" className="link">
          one method
        </Link>
        . Every score says how sure it is and where it came from, and meets a human result only where the two
        can be compared.
      </p>
      {live && (
        <p className="mt-5 w-fit rounded-lg border border-accent/25 bg-tint px-4 py-2 text-sm">
          Agents are running on {live.name} now.{" "}
          <Link href={`/benchmarks/${live.slug}`} className="link">
            Watch the board fill
          </Link>
        </p>
      )}
    </div>
  );
}
