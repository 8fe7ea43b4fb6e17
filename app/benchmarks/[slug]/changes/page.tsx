import { BoardHistory, Topics } from "@/components/audit/board-history";
import { BoardFrame } from "@/components/board/board-frame";
import { PublicTracks } from "@/components/rules/public-tracks";
import { BadAddress } from "@/components/ui/bad-address";
import { Empty } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Section } from "@/components/ui/section";
import { describeAdmission } from "@/lib/contracts/admission";
import { changesQuerySchema } from "@/lib/contracts/api/audit";
import { bySlug } from "@/lib/contracts/api/shared";
import { orNotFound, publicPage } from "@/lib/http/page";
import { orRefusal, paramsOf, queryOf, type PageInput } from "@/lib/http/page-input";
import { listBoardChanges } from "@/lib/services/audit-log/board-changes";
import { getBenchmark } from "@/lib/services/benchmarks/get";
import { getBoard } from "@/lib/services/boards/get";
import { standingRules } from "@/lib/services/rules/get";

export default async function ChangesPage(input: PageInput) {
  const { slug } = await paramsOf(bySlug, input);
  const { ctx } = await publicPage();
  const path = `/benchmarks/${slug}/changes`;
  const benchmark = await orNotFound(getBenchmark(ctx, slug));
  const query = await orRefusal(queryOf(changesQuerySchema, input));
  if ("refusal" in query) return <BadAddress reason={query.refusal} path={path} />;
  const { topic, ...paging } = query;
  const { items, nextOffset } = await listBoardChanges(ctx, slug, query);
  const rules = await standingRules(ctx, slug);

  return (
    <>
      <BoardFrame benchmark={benchmark} board={await getBoard(ctx, slug, {})} current="changes">
        <Section
          title="What changed this board"
          about={`Each correction, ruling, withdrawal and change of rules, the newest first, from a log that cannot be edited. The board is at edition ${benchmark.edition}, and every earlier one can still be read.`}
        >
          <Topics path={path} current={topic} />
          {items.length > 0 ? (
            <BoardHistory changes={items} />
          ) : (
            <Empty>Nothing of this kind has happened.</Empty>
          )}
          <Pager newestFirst {...paging} nextOffset={nextOffset} filter={topic && { topic }} />
        </Section>
      </BoardFrame>
      <Section
        id="rules"
        title="The rules today"
        about={describeAdmission(rules).join(" ") || "It has no deadline, and no quota of its own."}
      >
        {rules.tracks.length > 0 && <PublicTracks tracks={rules.tracks} />}
      </Section>
    </>
  );
}
