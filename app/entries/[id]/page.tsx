import { EntryMarks, OffBoardMarks } from "@/components/board/entry-marks";
import { SourceLink } from "@/components/board/source-link";
import { compareAddress, statQuery } from "@/components/board/view";
import { EntryClaims } from "@/components/entry/entry-claims";
import { EntryControls } from "@/components/entry/entry-controls";
import { EntryFigures } from "@/components/entry/entry-figures";
import { EntryLedger } from "@/components/entry/entry-ledger";
import { EntryRecord } from "@/components/entry/entry-record";
import { EntryStanding } from "@/components/entry/entry-standing";
import { EntryTasks } from "@/components/entry/entry-tasks";
import { PublishButton } from "@/components/entry/publish-button";
import { SideFigures } from "@/components/entry/side-figures";
import { previewOfEntry } from "@/components/entry/wording";
import { badgeMarkdown } from "@/components/export/snippets";
import { EntryReview } from "@/components/integrity/entry-review";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { BadAddress } from "@/components/ui/bad-address";
import { Columns } from "@/components/ui/columns";
import { Link } from "@/components/ui/link";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { Snippet } from "@/components/ui/snippet";
import { boardQuerySchema } from "@/lib/contracts/api/boards";
import { byId } from "@/lib/contracts/api/shared";
import { orNotFound, personalPage } from "@/lib/http/page";
import { orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { isMaintainer } from "@/lib/services/actor";
import { getBenchmark } from "@/lib/services/benchmarks/get";
import { getEntry } from "@/lib/services/entries/get";
import { getEntryReview } from "@/lib/services/integrity/entry";
import { listReviewLinks } from "@/lib/services/ledger/review-links";

export default async function EntryPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  const entry = await orRefusal(
    queryOf(boardQuerySchema, input).then((query) => orNotFound(getEntry(ctx, actor, id, query))),
  );
  if ("refusal" in entry) return <BadAddress reason={entry.refusal} path={`/entries/${id}`} />;
  const { board, row } = entry;
  const benchmark = await getBenchmark(ctx, board.benchmark.slug);
  const isPrivate = entry.visibility === "private";
  const onBoard = !isPrivate && !entry.withdrawn && (row.provenance !== "runner" || entry.runs.length > 0);
  const links = isPrivate && entry.canManage ? (await listReviewLinks(ctx, actor, id)).items : [];

  return (
    <>
      <div className="space-y-5">
        <PageHeader
          title={entry.name}
          description={onBoard ? previewOfEntry(board, row) : undefined}
          trail={[{ href: `/benchmarks/${benchmark.slug}?${statQuery(board)}`, label: benchmark.name }]}
          marks={
            <>
              <EntryMarks {...row} />
              <OffBoardMarks {...entry} />
            </>
          }
          actions={
            onBoard ? (
              <Link href={compareAddress(board, [id])} className="button">
                Compare with…
              </Link>
            ) : (
              isPrivate && entry.inLab && !entry.withdrawn && <PublishButton id={id} />
            )
          }
        >
          <p className="empty:hidden">
            {row.lab && <span className="font-medium text-ink">{row.lab.name}</span>}
            {row.lab && entry.description && " · "}
            {entry.description}
          </p>
          {row.source && (
            <p className="text-sm">
              Source: <SourceLink {...row.source} />
            </p>
          )}
        </PageHeader>
        {isPrivate && <meta name="robots" content="noindex" />}
        <EntryStanding entry={entry} />
        {row.pending && <AutoRefresh />}
        <EntryFigures board={board} row={row} onBoard={onBoard} />
      </div>
      <EntryClaims board={board} row={row} />
      <EntryTasks benchmark={benchmark} entry={entry} />
      <SideFigures benchmark={benchmark} entry={entry} />
      <EntryLedger entry={entry} />
      <EntryReview id={id} row={row} review={await getEntryReview(ctx, actor, id)} />
      <Columns>
        <Section title="Record">
          <EntryRecord entry={entry} />
        </Section>
        {onBoard && (
          <Section
            title="Badge"
            about="For a README. It follows the entry’s score and rank as the board changes."
          >
            <Snippet label="Badge, in Markdown">{badgeMarkdown(ctx.policy.publicUrl, board, id)}</Snippet>
          </Section>
        )}
      </Columns>
      {entry.canManage && <EntryControls entry={entry} links={links} maintainer={isMaintainer(actor)} />}
    </>
  );
}
