import { notFound } from "next/navigation";
import { z } from "zod";
import { BoardFrame } from "@/components/board/board-frame";
import { BadAddress } from "@/components/ui/bad-address";
import { scopeOf, searchOf } from "@/components/views/scope";
import { BoardViewPanel } from "@/components/views/view";
import { findView } from "@/lib/boards/views";
import { boardQuerySchema } from "@/lib/contracts/api/boards";
import { bySlug } from "@/lib/contracts/api/shared";
import { orNotFound, publicPage } from "@/lib/http/page";
import { orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { getBenchmark } from "@/lib/services/benchmarks/get";
import { getBoard } from "@/lib/services/boards/get";

export default async function ViewPage(input: PageInput) {
  const { slug, view: name } = await paramsOf(bySlug.extend({ view: z.string() }), input);
  const { ctx } = await publicPage();
  const benchmark = await orNotFound(getBenchmark(ctx, slug));
  const view = findView(benchmark, name) ?? notFound();
  const board = await orRefusal(queryOf(boardQuerySchema, input).then((query) => getBoard(ctx, slug, query)));
  if ("refusal" in board)
    return <BadAddress reason={board.refusal} path={`/benchmarks/${slug}/views/${name}`} />;

  return (
    <BoardFrame benchmark={benchmark} board={board} current={name}>
      <BoardViewPanel view={view} scope={scopeOf(benchmark, board, searchOf(await input.searchParams))} />
    </BoardFrame>
  );
}
