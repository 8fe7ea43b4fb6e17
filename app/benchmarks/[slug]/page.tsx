import { BoardFrame } from "@/components/board/board-frame";
import { BoardCaveats, BoardFinding, headlineText } from "@/components/board/board-headline";
import { BoardNotes, hasNotes } from "@/components/board/board-notes";
import { withoutHumanLine } from "@/components/board/caveats";
import { HumanResults } from "@/components/board/human-results";
import { Method } from "@/components/board/method";
import { Standings } from "@/components/board/standings";
import { WithdrawnEntries } from "@/components/board/withdrawn-entries";
import { LatestCorrection } from "@/components/corrections/latest-correction";
import { citationOf } from "@/components/export/citation";
import { TakeAway } from "@/components/export/take-away";
import { BoardFailures } from "@/components/integrity/failure-rates";
import { RulesLine } from "@/components/rules/rules-line";
import { TaskList } from "@/components/task/task-list";
import { BadAddress } from "@/components/ui/bad-address";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { searchOf } from "@/components/views/scope";
import { boardQuerySchema } from "@/lib/contracts/api/boards";
import { bySlug } from "@/lib/contracts/api/shared";
import { orNotFound, publicPage } from "@/lib/http/page";
import { orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { getBenchmark } from "@/lib/services/benchmarks/get";
import { getBoard } from "@/lib/services/boards/get";
import { listEditions } from "@/lib/services/corrections/editions";
import { standingRules } from "@/lib/services/rules/get";

export default async function BoardPage(input: PageInput) {
  const { slug } = await paramsOf(bySlug, input);
  const { ctx } = await publicPage();
  const benchmark = await orNotFound(getBenchmark(ctx, slug));
  const board = await orRefusal(queryOf(boardQuerySchema, input).then((query) => getBoard(ctx, slug, query)));
  if ("refusal" in board) return <BadAddress reason={board.refusal} path={`/benchmarks/${slug}`} />;
  const { entries, ...view } = board;
  const both = { benchmark, board };
  const headline = (
    <BoardFinding board={board}>
      <BoardCaveats board={board} hasNotes={hasNotes(both)} />
      <LatestCorrection
        slug={slug}
        edition={(await listEditions(ctx, slug, { limit: 1, offset: 0 })).items[0]}
      />
      <RulesLine rules={await standingRules(ctx, slug)} />
    </BoardFinding>
  );

  return (
    <>
      <BoardFrame {...both} current="standings" headline={headline} description={headlineText(board)}>
        {entries.length > 0 ? (
          <Standings {...both} query={searchOf(await input.searchParams)} />
        ) : benchmark.runnable ? (
          <Empty>
            <Link href={`/submit?benchmark=${slug}`} className="link">
              Submit the first agent
            </Link>
            . Its row appears at once, and is ranked when its runs end.
          </Empty>
        ) : (
          <Empty>
            <Link href={`/import?benchmark=${slug}`} className="link">
              Import the first results
            </Link>
            , from a table of runs or an evaluation tool’s logs.
          </Empty>
        )}
      </BoardFrame>
      {entries.length > 0 && (
        <Section id="take-away" title="Cite or download">
          <TakeAway
            board={view}
            origin={ctx.policy.publicUrl}
            citation={citationOf(ctx.policy.publicUrl, benchmark, board)}
            rows={entries.length}
          />
        </Section>
      )}
      <WithdrawnEntries board={board} />
      <BoardFailures rows={entries} />
      <Section
        id="baselines"
        title="Human results and baselines"
        about={
          board.humanResults.length === 0
            ? withoutHumanLine(board)
            : "A result is drawn across the standings only if it was measured the same way, on the same tasks."
        }
      >
        <HumanResults {...both} />
      </Section>
      <BoardNotes {...both} />
      <Section id="tasks" title="Tasks" about={benchmark.summary}>
        <TaskList benchmark={benchmark} />
      </Section>
      <Section id="method" title="Method">
        <Method {...both} />
      </Section>
    </>
  );
}
