import type { BenchmarkView, EntryView } from "@/lib/contracts/api/boards";
import { statWord } from "@/lib/scoring/view";
import { FEW_TASKS } from "../task/task-list";
import { Empty } from "../ui/notice";
import { Section } from "../ui/section";
import { RunsOfTask } from "./task-runs";
import { TaskTable } from "./task-table";

export function EntryTasks({ benchmark, entry }: { benchmark: BenchmarkView; entry: EntryView }) {
  const { row } = entry;
  if (row.aggregates) {
    const given = row.aggregates.scores.map(({ stat }) => statWord(stat));
    return (
      <Section
        id="runs"
        title="Tasks"
        about={`Its source publishes no single runs, so it ${given.length > 0 ? `ranks only by ${given.join(" and ")}` : "has no rank"}.`}
      >
        {row.tasks.some(({ score, mean }) => (score ?? mean) !== null) ? (
          <TaskTable entry={entry} />
        ) : (
          <Empty>No figure is published for any single task.</Empty>
        )}
      </Section>
    );
  }
  if (row.provenance !== "runner") {
    return (
      <Section
        id="runs"
        title="Runs"
        about="They were made elsewhere, and its score is computed from them. A task opens its raw values."
      >
        <TaskTable entry={entry} />
      </Section>
    );
  }
  const few = benchmark.tasks.length <= FEW_TASKS;
  return (
    <Section
      id="runs"
      title="Runs"
      about={`Each opens its raw values. ${few ? "▲ is above the baseline and ▼ below it. " : ""}A submission’s runs count together, once all have ended.`}
    >
      {few ? (
        benchmark.tasks.map((task) => <RunsOfTask key={task.slug} entry={entry} task={task} />)
      ) : (
        <TaskTable entry={entry} />
      )}
    </Section>
  );
}
