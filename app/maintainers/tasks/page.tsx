import { TaskFilters } from "@/components/drafts/task-filters";
import { TaskRows } from "@/components/drafts/task-rows";
import { MaintainersHeader } from "@/components/maintainers/header";
import { BadAddress } from "@/components/ui/bad-address";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Section } from "@/components/ui/section";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { orRefusal, queryOf, type PageInput } from "@/lib/http/page-input";
import { benchmarkNames } from "@/lib/services/benchmarks/names";
import { listCuratedTasks } from "@/lib/services/drafts/list";
import { maintainersPage } from "../access";

const PATH = "/maintainers/tasks";

export default async function TasksPage(input: PageInput) {
  const { ctx, actor } = await maintainersPage(PATH);
  const query = await orRefusal(queryOf(endpoints.listCuratedTasks.query, input));
  if ("refusal" in query) return <BadAddress reason={query.refusal} path={PATH} />;
  const { benchmark, state, ...paging } = query;
  const { items, nextOffset, counts } = await listCuratedTasks(ctx, actor, query);
  const benchmarks = await benchmarkNames(ctx);

  return (
    <>
      <MaintainersHeader current="Tasks" />
      <Section
        title="Tasks"
        about="Those that wait for you come first, then those that run here. Open a published task to check it, fix its grader or retire it."
      >
        <div className="flex flex-wrap items-center justify-between gap-3">
          <TaskFilters benchmarks={benchmarks} counts={counts} chosen={{ benchmark, state }} />
          <Link
            href={`${PATH}/new${benchmark ? `?benchmark=${benchmark}` : ""}`}
            className="button button-primary"
          >
            New task
          </Link>
        </div>
        {items.length === 0 ? <Empty>No task matches these filters.</Empty> : <TaskRows tasks={items} />}
        <Pager
          {...paging}
          nextOffset={nextOffset}
          filter={{ ...(benchmark && { benchmark }), ...(state && { state }) }}
        />
      </Section>
    </>
  );
}
