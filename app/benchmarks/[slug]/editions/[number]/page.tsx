import { WithdrawnEntries } from "@/components/board/withdrawn-entries";
import { EditionChanges } from "@/components/corrections/edition-changes";
import { Note } from "@/components/corrections/note";
import { FrozenBoard } from "@/components/snapshot/frozen-board";
import { BadAddress } from "@/components/ui/bad-address";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { Time } from "@/components/ui/time";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { boardTitle } from "@/lib/exports/wording";
import { orNotFound, publicPage } from "@/lib/http/page";
import { orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { getEdition } from "@/lib/services/corrections/editions";

export default async function EditionPage(input: PageInput) {
  const { slug, number } = await paramsOf(endpoints.getEdition.params, input);
  const { ctx } = await publicPage();
  const live = `/benchmarks/${slug}`;
  const edition = await orRefusal(
    queryOf(endpoints.getEdition.query, input).then((query) =>
      orNotFound(getEdition(ctx, slug, number, query)),
    ),
  );
  if ("refusal" in edition)
    return <BadAddress reason={edition.refusal} path={`${live}/editions/${number}`} />;
  const { board, current, pinnedAt, replacedAt, note } = edition;
  const { name } = board.benchmark;
  const neighbour = (other: number, label: string) => (
    <Link href={`${live}/editions/${other}`} className="button">
      {label}
    </Link>
  );

  return (
    <>
      <div className="space-y-4">
        <PageHeader
          title={`${name}, edition ${number}`}
          trail={[
            { href: live, label: name },
            { href: `${live}/changes`, label: "History" },
          ]}
          marks={<Badge alarm={!current}>{current ? "current" : "replaced"}</Badge>}
          actions={
            <>
              {number > 1 && neighbour(number - 1, "Previous edition")}
              {!current && neighbour(number + 1, "Next edition")}
              <Link href={live} className="button">
                See the board today
              </Link>
            </>
          }
        >
          <p>
            {boardTitle(board)}. An edition is one set of tasks and scoring rules, and this one began on{" "}
            <Time at={pinnedAt} />.{" "}
            {replacedAt ? (
              <>
                It holds the runs submitted until it was replaced, on <Time at={replacedAt} />. Rulings and
                withdrawals take effect here too
              </>
            ) : (
              "New results still join it"
            )}
            ; only{" "}
            <Link href={`${live}/snapshots`} className="link">
              a snapshot
            </Link>{" "}
            never changes.
          </p>
        </PageHeader>
        {board.entries.length > 0 ? (
          <FrozenBoard board={board} />
        ) : (
          <Empty>This edition has no public entries.</Empty>
        )}
      </div>
      <WithdrawnEntries board={board} />
      {note && (
        <Section title={`What changed from edition ${number - 1}`}>
          <Note>{note}</Note>
          <EditionChanges edition={edition} />
        </Section>
      )}
    </>
  );
}
