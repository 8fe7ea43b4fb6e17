import { BoardFrame } from "@/components/board/board-frame";
import { Comparison } from "@/components/compare/comparison";
import { Picker } from "@/components/compare/picker";
import { BadAddress } from "@/components/ui/bad-address";
import { Link } from "@/components/ui/link";
import { Empty, Notice } from "@/components/ui/notice";
import { searchOf } from "@/components/views/scope";
import { choicesOf, completePair, splitIds } from "@/lib/boards/compare-sides";
import { boardQuerySchema } from "@/lib/contracts/api/boards";
import { bySlug } from "@/lib/contracts/api/shared";
import { orNotFound, publicPage } from "@/lib/http/page";
import { orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { getBenchmark } from "@/lib/services/benchmarks/get";
import { compareEntries } from "@/lib/services/boards/compare";
import { getBoard } from "@/lib/services/boards/get";

export default async function ComparePage(input: PageInput) {
  const { slug } = await paramsOf(bySlug, input);
  const { ctx } = await publicPage();
  const benchmark = await orNotFound(getBenchmark(ctx, slug));
  const search = await input.searchParams;
  const query = searchOf(search);
  // Unlike any other parameter, `entries` may be repeated: that is how a form sends it.
  const settings = queryOf(boardQuerySchema, {
    ...input,
    searchParams: Promise.resolve({ ...search, entries: [] }),
  });
  const onTrack = await orRefusal(settings.then((view) => getBoard(ctx, slug, view)));
  if ("refusal" in onTrack)
    return <BadAddress reason={onTrack.refusal} path={`/benchmarks/${slug}/compare`} />;

  // A track narrows the choices, and leaves alone what has been picked from another.
  const view = { ...(await settings), track: undefined };
  const board = onTrack.track === null ? onTrack : await getBoard(ctx, slug, view);
  const picked = completePair(splitIds(query.getAll("entries").join()), onTrack);
  const offered = new Set([...picked, ...choicesOf(onTrack).map(({ id }) => id)]);
  const choices = choicesOf(board).filter(({ id }) => offered.has(id));
  const known = picked.filter((id) => choices.some((choice) => choice.id === id));
  const picker = <Picker choices={choices} picked={known} query={query} />;
  const compared = await orRefusal(compareEntries(ctx, slug, { ...view, entries: picked.join() }));

  return (
    <BoardFrame benchmark={benchmark} board={onTrack} current="compare">
      {choices.length < 2 || board.entries.length === 0 ? (
        <Empty>
          A comparison needs an entry, and another entry, a baseline or a human result to set against it.{" "}
          <Link href={`/import?benchmark=${slug}`} className="link">
            Import results
          </Link>
        </Empty>
      ) : "refusal" in compared ? (
        <>
          <Notice alarm>{compared.refusal}</Notice>
          {picker}
        </>
      ) : (
        <Comparison {...{ benchmark, board, compared, query, picker }} />
      )}
    </BoardFrame>
  );
}
