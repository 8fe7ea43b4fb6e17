import { ActFilters } from "@/components/audit/act-filters";
import { ActList } from "@/components/audit/act-list";
import { MaintainersHeader } from "@/components/maintainers/header";
import { BadAddress } from "@/components/ui/bad-address";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Section } from "@/components/ui/section";
import { auditQuerySchema } from "@/lib/contracts/api/audit";
import { orRefusal, queryOf, type PageInput } from "@/lib/http/page-input";
import { ACT_KINDS, listActs } from "@/lib/services/audit-log/list";
import { benchmarkNames } from "@/lib/services/benchmarks/names";
import { maintainersPage } from "../access";

const PATH = "/maintainers/audit";

export default async function AuditPage(input: PageInput) {
  const { ctx, actor } = await maintainersPage(PATH);
  const found = await orRefusal(
    queryOf(auditQuerySchema, input).then(async (query) => ({
      query,
      ...(await listActs(ctx, actor, query)),
    })),
  );
  if ("refusal" in found) return <BadAddress reason={found.refusal} path={PATH} />;
  const { query, items, nextOffset } = found;
  const { limit, offset, ...filter } = query;
  const benchmarks = await benchmarkNames(ctx);

  return (
    <>
      <MaintainersHeader current="Audit log" />
      <Section
        title="Audit log"
        about="Newest first. The database refuses to change or delete a line. Those marked public are in their board’s history too, without the person’s name."
      >
        <ActFilters key={JSON.stringify(filter)} query={query} benchmarks={benchmarks} kinds={ACT_KINDS} />
        {(query.person ?? query.subject) && (
          <p className="text-sm">
            Only the acts {query.person ? "of one person" : "on one subject"}.{" "}
            <Link href={PATH} className="link">
              Show all
            </Link>
          </p>
        )}
        {items.length === 0 ? <Empty>No act matches these filters.</Empty> : <ActList acts={items} />}
        <Pager newestFirst {...{ limit, offset, nextOffset, filter }} />
      </Section>
    </>
  );
}
