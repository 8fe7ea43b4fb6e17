import { MaintainersHeader } from "@/components/maintainers/header";
import { RulesStateBadge } from "@/components/rules/state-badge";
import { BadAddress } from "@/components/ui/bad-address";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Row, Rows } from "@/components/ui/rows";
import { Section } from "@/components/ui/section";
import { describeAdmission } from "@/lib/contracts/admission";
import { counted } from "@/lib/contracts/amounts";
import { pagingSchema } from "@/lib/contracts/api/shared";
import { orRefusal, queryOf, type PageInput } from "@/lib/http/page-input";
import { VISITOR } from "@/lib/services/actor";
import { listBenchmarks } from "@/lib/services/benchmarks/get";
import { getRules } from "@/lib/services/rules/get";
import { maintainersPage } from "../access";

const PATH = "/maintainers/rules";

export default async function RulesPage(input: PageInput) {
  const { ctx } = await maintainersPage(PATH);
  const paging = await orRefusal(queryOf(pagingSchema, input));
  if ("refusal" in paging) return <BadAddress reason={paging.refusal} path={PATH} />;
  const { items, nextOffset } = await listBenchmarks(ctx, paging);
  const all = await Promise.all(items.map(({ slug }) => getRules(ctx, VISITOR, slug)));

  return (
    <>
      <MaintainersHeader current="Rules" />
      <Section
        title="Each benchmark’s rules"
        about="When it takes results, how many from each lab, and on which tracks."
      >
        {all.length === 0 ? (
          <Empty>
            No benchmarks are here. Add one with <code>assay benchmark push</code>.
          </Empty>
        ) : (
          <Rows>
            {all.map(({ benchmark, state, tracks, ...rules }) => (
              <Row
                key={benchmark.slug}
                title={
                  <Link href={`${PATH}/${benchmark.slug}`} className="link">
                    {benchmark.name}
                  </Link>
                }
                detail={`${counted(tracks.length, "track")}. ${describeAdmission(rules).join(" ") || "No deadline and no quota."}`}
              >
                <RulesStateBadge state={state} />
              </Row>
            ))}
          </Rows>
        )}
        <Pager {...paging} nextOffset={nextOffset} />
      </Section>
    </>
  );
}
