import { NewTask } from "@/components/drafts/new-task";
import { TASKS_TRAIL } from "@/components/drafts/paths";
import { PageHeader } from "@/components/ui/page-header";
import { firstValues, LONGEST_PAGE, type PageInput } from "@/lib/http/page-input";
import { listBenchmarks } from "@/lib/services/benchmarks/get";
import { maintainersPage } from "../../access";

export default async function NewTaskPage(input: PageInput) {
  const { ctx } = await maintainersPage("/maintainers/tasks/new");
  const { items } = await listBenchmarks(ctx, LONGEST_PAGE);
  return (
    <div className="space-y-6">
      <PageHeader title="New task" trail={TASKS_TRAIL} />
      <NewTask benchmarks={items} wanted={(await firstValues(input)).benchmark} />
    </div>
  );
}
