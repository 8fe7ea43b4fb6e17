import { ScoringForm } from "@/components/corrections/scoring-form";
import { titleOf } from "@/components/corrections/wording";
import { MaintainersHeader } from "@/components/maintainers/header";
import { BadAddress } from "@/components/ui/bad-address";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Row, Rows } from "@/components/ui/rows";
import { Section } from "@/components/ui/section";
import { Switch } from "@/components/ui/switch";
import { Time } from "@/components/ui/time";
import { correctionQuerySchema } from "@/lib/contracts/api/corrections";
import { LONGEST_PAGE, orRefusal, queryOf, type PageInput } from "@/lib/http/page-input";
import { listBenchmarks } from "@/lib/services/benchmarks/get";
import { listCorrections } from "@/lib/services/corrections/list";
import { maintainersPage } from "../access";

const PATH = "/maintainers/corrections";
const STATES = [
  ["All", undefined],
  ["Open", "open"],
  ["Applied", "applied"],
  ["Discarded", "discarded"],
] as const;

export default async function CorrectionsPage(input: PageInput) {
  const { ctx, actor } = await maintainersPage(PATH);
  const found = await orRefusal(
    queryOf(correctionQuerySchema, input).then(async (query) => ({
      ...query,
      ...(await listCorrections(ctx, actor, query)),
    })),
  );
  if ("refusal" in found) return <BadAddress reason={found.refusal} path={PATH} />;
  const { items, benchmark, state, limit, offset, nextOffset } = found;
  const filter = { ...(benchmark && { benchmark }), ...(state && { state }) };
  const benchmarks = (await listBenchmarks(ctx, LONGEST_PAGE)).items;

  return (
    <>
      <MaintainersHeader current="Corrections" />
      <Section
        title={state ? `Corrections that are ${state}` : "Corrections"}
        about="Each change to a board’s tasks or scoring, the newest first. An open one shows how ranks would move, and the board stays as it is until you apply it."
      >
        <div className="flex flex-wrap items-center gap-x-6 gap-y-2 text-sm">
          <Switch
            name="State"
            means="A correction is open until it is applied or discarded."
            choices={STATES.map(([label, one]) => ({
              label,
              current: one === state,
              change: { state: one ?? null, offset: null },
            }))}
          />
          {benchmark && (
            <Link href={PATH} className="link">
              Every benchmark
            </Link>
          )}
        </div>
        {items.length === 0 ? (
          <Empty>
            No correction is here. One begins when you publish, fix or retire{" "}
            <Link href="/maintainers/tasks" className="link">
              a task
            </Link>
            .
          </Empty>
        ) : (
          <Rows>
            {items.map((item) => (
              <Row
                key={item.id}
                title={
                  <Link href={`${PATH}/${item.id}`} className="link">
                    {titleOf(item)}
                  </Link>
                }
                detail={
                  <>
                    {item.benchmark.name}
                    {item.edition !== null && `, edition ${item.edition}`} ·{" "}
                    <Time at={item.closedAt ?? item.createdAt} />
                  </>
                }
              >
                <Badge alarm={item.state === "open"}>{item.state}</Badge>
              </Row>
            ))}
          </Rows>
        )}
        <Pager newestFirst {...{ limit, offset, nextOffset, filter }} />
      </Section>
      <Section
        title="Change how a board is scored"
        about="Every run is rescored from its raw values. You see the ranks first."
      >
        <ScoringForm
          benchmarks={benchmarks.map(({ slug, name, normalization, floor }) => ({
            slug,
            name,
            normalization,
            floor,
          }))}
        />
      </Section>
    </>
  );
}
