import { BoardFrame } from "@/components/board/board-frame";
import { BoardHeadline } from "@/components/board/board-headline";
import { Method } from "@/components/board/method";
import { Standings } from "@/components/board/standings";
import { TaskList } from "@/components/task/task-list";
import { BadAddress } from "@/components/ui/bad-address";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { boardQuerySchema } from "@/lib/contracts/api/boards";
import { bySlug } from "@/lib/contracts/api/shared";
import { orNotFound, publicPage } from "@/lib/http/page";
import { orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { getBenchmark } from "@/lib/services/benchmarks/get";
import { getBoard } from "@/lib/services/boards/get";

export default async function BoardPage(input: PageInput) {
  const { slug } = await paramsOf(bySlug, input);
  const { ctx } = await publicPage();
  const benchmark = await orNotFound(getBenchmark(ctx, slug));
  const board = await orRefusal(queryOf(boardQuerySchema, input).then((query) => getBoard(ctx, slug, query)));
  if ("refusal" in board) return <BadAddress reason={board.refusal} path={`/benchmarks/${slug}`} />;
  const { entries, ...view } = board;
  const submit = `/submit?benchmark=${slug}`;

  return (
    <>
      <BoardFrame
        benchmark={benchmark}
        board={board}
        current="standings"
        headline={<BoardHeadline board={board} className="max-w-4xl text-base/snug sm:text-xl/snug" />}
      >
        {entries.length > 0 ? (
          <Standings benchmark={benchmark} board={board} />
        ) : (
          <Empty>
            <Link href={submit} className="link">
              Submit the first agent
            </Link>
            . Its row appears at once, and is ranked when its runs end.
          </Empty>
        )}
      </BoardFrame>
      <Section id="tasks" title="Tasks" about={benchmark.summary}>
        <TaskList benchmark={benchmark} />
      </Section>
      <Section id="method" title="Method">
        <Method benchmark={benchmark} board={view} />
      </Section>
    </>
  );
}
