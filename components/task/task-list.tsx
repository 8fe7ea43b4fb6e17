import { counted } from "@/lib/contracts/amounts";
import type { BenchmarkView } from "@/lib/contracts/api/boards";
import { ISOLATION_WORDS } from "../board/glossary";
import { JudgedMark } from "../board/grading-marks";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";

/** More tasks than this are listed by name alone. */
export const FEW_TASKS = 8;

export function TaskList({ benchmark }: { benchmark: BenchmarkView }) {
  if (benchmark.tasks.length > FEW_TASKS) return <TaskIndex benchmark={benchmark} />;
  return (
    <Rows>
      {benchmark.tasks.map(({ slug, title, summary, subtasks, isolation, grading }) => (
        <Row
          key={slug}
          title={
            <>
              <Link href={`/benchmarks/${benchmark.slug}/tasks/${slug}`} className="link mr-2">
                {title}
              </Link>{" "}
              <span className="inline-block text-xs font-normal text-muted">
                {[slug !== title && slug, subtasks.length > 1 && counted(subtasks.length, "sub-task")]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
            </>
          }
          detail={summary}
        >
          {benchmark.runnable && <GraderMark task={{ isolation, grading }} />}
        </Row>
      ))}
    </Rows>
  );
}

function TaskIndex({ benchmark }: { benchmark: BenchmarkView }) {
  const { tasks } = benchmark;
  const allShared = tasks.every(isShared);
  const categories = [...new Set(tasks.map(({ category }) => category))];
  const groups =
    categories.length > 1 && categories.length <= tasks.length / 2
      ? categories.map((name) => ({
          name: name ?? "Other",
          members: tasks.filter(({ category }) => category === name),
        }))
      : [{ name: null, members: tasks }];
  return (
    <div className="card divide-y divide-line text-sm">
      {allShared && (
        <p className="p-4">
          <span className="mr-1 text-muted">On every task:</span> <GraderMark task={tasks[0]!} />
        </p>
      )}
      {groups.map(({ name, members }, index) => (
        <div key={index} className="space-y-2 p-4">
          {name && (
            <h3 className="font-semibold">
              {name}{" "}
              <span className="ml-1 text-xs font-normal text-muted">{counted(members.length, "task")}</span>
            </h3>
          )}
          <ul className="columns-3xs gap-x-8">
            {members.map(({ slug, title, isolation, grading }) => (
              <li key={slug} className="break-inside-avoid py-1">
                <a href={`/benchmarks/${benchmark.slug}/tasks/${slug}`} className="quiet-link text-accent">
                  {title}
                </a>{" "}
                {isShared({ isolation, grading }) && !allShared && (
                  <GraderMark task={{ isolation, grading }} />
                )}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
}

type Graded = Pick<BenchmarkView["tasks"][number], "isolation" | "grading">;

const isShared = ({ isolation, grading }: Graded) => grading?.judges.length === 0 && isolation === "shared";

/** Models judge from outside any sandbox, so a task's isolation says nothing of them. */
export function GraderMark({ task: { isolation, grading } }: { task: Graded }) {
  if (grading?.judges.length) return <JudgedMark judges={grading.judges} />;
  const { name, means } = ISOLATION_WORDS[isolation];
  return (
    <Badge alarm={isolation === "shared"} means={means}>
      Grader {name.toLowerCase()}
    </Badge>
  );
}
