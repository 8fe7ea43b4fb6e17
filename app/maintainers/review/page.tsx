import { QueueFilters } from "@/components/integrity/queue-filters";
import { ReviewQueueList } from "@/components/integrity/queue-list";
import { LISTS } from "@/components/integrity/wording";
import { MaintainersHeader } from "@/components/maintainers/header";
import { BadAddress } from "@/components/ui/bad-address";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Section } from "@/components/ui/section";
import { counted } from "@/lib/contracts/amounts";
import { reviewQuerySchema } from "@/lib/contracts/api/integrity";
import { orNotFound } from "@/lib/http/page";
import { orRefusal, queryOf, type PageInput } from "@/lib/http/page-input";
import { benchmarkNames } from "@/lib/services/benchmarks/names";
import { listReviewQueue } from "@/lib/services/integrity/queue";
import { maintainersPage } from "../access";

const PATH = "/maintainers/review";

export default async function ReviewPage(input: PageInput) {
  const { ctx, actor } = await maintainersPage(PATH);
  const query = await orRefusal(queryOf(reviewQuerySchema, input));
  if ("refusal" in query) return <BadAddress reason={query.refusal} path={PATH} />;
  const { items, nextOffset, total, waiting } = await orNotFound(listReviewQueue(ctx, actor, query));
  const { list, benchmark, detector, limit, offset } = query;
  const { name, about, empty } = LISTS[list];

  return (
    <>
      <MaintainersHeader current="Review" />
      <Section title={`${name}: ${counted(total, "run")}`} about={about}>
        <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
          <QueueFilters query={query} waiting={waiting} benchmarks={await benchmarkNames(ctx)} />
          <nav aria-label="Settings of review" className="flex flex-wrap gap-2">
            <Link href={`${PATH}/inspector`} className="button button-small">
              Model inspector
            </Link>
            <Link href={`${PATH}/held-out`} className="button button-small">
              Held-out tasks
            </Link>
          </nav>
        </div>
        {waiting.unscanned > 0 && (
          <p className="text-sm text-muted">
            The detectors have yet to look at {counted(waiting.unscanned, "run")}.
          </p>
        )}
        {items.length > 0 && <ReviewQueueList items={items} />}
        {total === 0 && <Empty>{benchmark || detector ? "No run matches these filters." : empty}</Empty>}
        <Pager
          {...{ limit, offset, nextOffset }}
          filter={{ list, ...(benchmark && { benchmark }), ...(detector && { detector }) }}
        />
      </Section>
    </>
  );
}
