import { WithdrawnEntries } from "@/components/board/withdrawn-entries";
import { snapshotCitation } from "@/components/export/citation";
import { DownloadLinks } from "@/components/export/download-links";
import { viewQuery } from "@/components/export/snippets";
import { ManualLink } from "@/components/manual/manual-link";
import { FrozenBoard } from "@/components/snapshot/frozen-board";
import { Badge } from "@/components/ui/badge";
import { Columns } from "@/components/ui/columns";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { Snippet } from "@/components/ui/snippet";
import { Time } from "@/components/ui/time";
import { bySnapshotId } from "@/lib/contracts/api/exports";
import { boardTitle } from "@/lib/exports/wording";
import { orNotFound, publicPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getSnapshot, snapshotName } from "@/lib/services/snapshots/get";

export default async function SnapshotPage(input: PageInput) {
  const { id } = await paramsOf(bySnapshotId, input);
  const { ctx } = await publicPage();
  const { board, createdAt, url, bibtex } = await orNotFound(getSnapshot(ctx, id));
  const { slug, name, edition } = board.benchmark;
  const live = `/benchmarks/${slug}`;

  return (
    <>
      <div className="space-y-4">
        <PageHeader
          title={`Snapshot of ${name}`}
          tabTitle={`Snapshot ${id.slice(0, 8)} of ${name}`}
          description={`${boardTitle(board)}, as it stood on ${createdAt.slice(0, 10)}.`}
          trail={[
            { href: live, label: name },
            { href: `${live}/snapshots`, label: "Snapshots" },
          ]}
          marks={<Badge means="No later result, correction or release changes these figures.">frozen</Badge>}
          actions={
            <>
              <a href="#cite" className="button">
                Cite or download
              </a>
              <Link href={`${live}?${viewQuery(board)}`} className="button">
                See the board today
              </Link>
            </>
          }
        >
          <p>
            {boardTitle(board)}, edition {edition}, as it stood on <Time at={createdAt} />.
          </p>
        </PageHeader>
        {board.entries.length > 0 ? <FrozenBoard board={board} /> : <Empty>The board had no entries.</Empty>}
      </div>
      <WithdrawnEntries board={board} />
      <Columns>
        <Section
          id="cite"
          title="Cite it"
          about="The address is made from the figures themselves, so it can never show any others."
        >
          <Snippet label="Citation">{snapshotCitation(board, createdAt, url)}</Snippet>
          <Snippet label="Address">{url}</Snippet>
          <Snippet label="BibTeX">{bibtex}</Snippet>
        </Section>
        <Section
          title="Download and check it"
          about="CSV is for a spreadsheet, LaTeX for a paper’s table and SVG for a chart. The JSON also holds the raw results and the settings."
        >
          <DownloadLinks
            name={snapshotName(id)}
            address={(extension) =>
              `/api/v1/snapshots/${id}/${extension ? `leaderboard${extension}` : "download"}`
            }
          />
          <Snippet label="Recompute it offline">{`assay verify ${snapshotName(id)}.json --id ${id}`}</Snippet>
          <p className="text-sm text-muted">
            Run beside the JSON, <ManualLink page="installing">Assay’s command line</ManualLink> shows that
            every figure follows from the raw results, and that nothing has been changed. It cannot show that
            the runs took place or were fairly graded: each row’s provenance says whose word that rests on.
          </p>
        </Section>
      </Columns>
    </>
  );
}
