import { formatBytes, formatCount } from "@/lib/contracts/amounts";
import type { BenchmarkView } from "@/lib/contracts/api/boards";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { MAX_PROPOSALS, PROPOSAL_LIMITS } from "@/lib/contracts/draft-limits";
import { ManualLink } from "../manual/manual-link";
import { Guide, Topic } from "../ui/guide";
import { Empty } from "../ui/notice";
import { Snippet } from "../ui/snippet";
import { NewTaskForm } from "./new-task-form";

interface Props {
  benchmarks: BenchmarkView[];
  wanted: string | undefined;
  lab?: string;
}

export function NewTask({ benchmarks, wanted, lab }: Props) {
  const open = benchmarks.filter(({ runnable }) => runnable).map(({ slug, name }) => ({ slug, name }));
  const first = open.find(({ slug }) => slug === wanted) ?? open[0];
  if (!first)
    return <Empty>No benchmark here has its tasks’ files, so there is none to add a task to.</Empty>;
  const { maxUploadBytes, maxFiles } = lab ? PROPOSAL_LIMITS : TASK_LIMITS;
  const send = lab ? "propose" : "upload";

  return (
    <Guide form={<NewTaskForm benchmarks={open} first={first.slug} lab={lab} />}>
      <Topic title="What happens next">
        <p>
          {lab
            ? `Only your lab and the maintainers see it, and you can go on changing it. A maintainer accepts it as a draft, or declines it with a reason. A lab may have ${MAX_PROPOSALS} proposals at a time.`
            : "Only maintainers see a draft. You edit its files and metrics, a runner checks it, and you preview what it does to the board before you publish it."}
        </p>
      </Topic>
      <Topic title="A task’s folder">
        <p>
          The agent is given <code>instruction.md</code> and the files of <code>environment/</code>. It never
          sees the grader in <code>tests/</code> or the reference solution in <code>solution/</code>. Up to{" "}
          {formatBytes(maxUploadBytes)} packed, and {formatCount(maxFiles)} files.
        </p>
      </Topic>
      <Topic title="From a terminal">
        <Snippet label="Commands">
          {`assay task init my-task\nassay task check my-task\nassay task ${send} my-task --benchmark ${first.slug}`}
        </Snippet>
      </Topic>
      <Topic title="In the manual">
        <p>
          <ManualLink page="tasks">Writing a task</ManualLink> has every key of <code>task.toml</code>, and{" "}
          <ManualLink page="checks">Checking a task</ManualLink> says what it must pass.
        </p>
      </Topic>
    </Guide>
  );
}
