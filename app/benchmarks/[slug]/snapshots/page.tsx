import { viewQuery } from "@/components/export/snippets";
import { FreezeButton } from "@/components/snapshot/freeze-button";
import { SnapshotList } from "@/components/snapshot/snapshot-list";
import { BadAddress } from "@/components/ui/bad-address";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { Section } from "@/components/ui/section";
import { counted } from "@/lib/contracts/amounts";
import { boardQuerySchema } from "@/lib/contracts/api/boards";
import { bySlug, pagingSchema } from "@/lib/contracts/api/shared";
import { boardTitle, methodName } from "@/lib/exports/wording";
import { orNotFound, publicPage } from "@/lib/http/page";
import { orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { getBoard } from "@/lib/services/boards/get";
import { listSnapshots } from "@/lib/services/snapshots/list";

const querySchema = boardQuerySchema.extend(pagingSchema.shape);

export default async function SnapshotsPage(input: PageInput) {
  const { slug } = await paramsOf(bySlug, input);
  const { ctx } = await publicPage();
  const live = `/benchmarks/${slug}`;
  const found = await orRefusal(
    queryOf(querySchema, input).then(async ({ limit, offset, ...view }) => ({
      board: await orNotFound(getBoard(ctx, slug, view)),
      snapshots: { ...(await listSnapshots(ctx, slug, { limit, offset })), limit, offset },
    })),
  );
  if ("refusal" in found) return <BadAddress reason={found.refusal} path={`${live}/snapshots`} />;
  const { board, snapshots } = found;
  const { name } = board.benchmark;
  const shown = `${live}?${viewQuery(board)}`;

  return (
    <>
      <div className="space-y-4">
        <PageHeader
          title="Snapshots"
          tabTitle={`Snapshots of ${name}`}
          trail={[{ href: shown, label: name }]}
        >
          <p>
            A board moves as results arrive. A snapshot keeps it as it stands, with its raw results, at an
            address that a paper can cite and a reader can check offline.
          </p>
        </PageHeader>
        <div className="card flex flex-wrap items-center justify-between gap-x-6 gap-y-3 px-4 py-3">
          <div className="min-w-0 flex-1 basis-80 space-y-0.5">
            <p className="font-medium">{boardTitle(board)}</p>
            <p className="text-sm text-muted">
              {counted(board.entries.length, "public entry", "public entries")}, unfiltered;{" "}
              {methodName(board)}.{" "}
              <Link href={shown} className="link">
                Choose another view
              </Link>
              . You need to be signed in, and a snapshot is public for good.
            </p>
          </div>
          <FreezeButton
            slug={slug}
            view={{ stat: board.stat, interval: board.interval.method, track: board.track ?? undefined }}
          />
        </div>
      </div>
      <Section title="Made so far">
        {snapshots.items.length > 0 ? (
          <SnapshotList snapshots={snapshots.items} />
        ) : (
          <Empty>None yet. Make the first one above.</Empty>
        )}
        <Pager newestFirst {...snapshots} filter={Object.fromEntries(viewQuery(board))} />
      </Section>
    </>
  );
}
