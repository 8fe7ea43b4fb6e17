import { counted } from "@/lib/contracts/amounts";
import type { BenchmarkView } from "@/lib/contracts/api/boards";
import { ISOLATIONS } from "../board/glossary";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";

/** More tasks than this are listed by name alone. */
export const FEW_TASKS = 8;

export function TaskList({ benchmark }: { benchmark: BenchmarkView }) {
  if (benchmark.tasks.length > FEW_TASKS) return <TaskIndex benchmark={benchmark} />;
  return (
    <Rows>
      {benchmark.tasks.map(({ slug, title, summary, subtasks, isolation }) => (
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
          {benchmark.runnable && <IsolationMark isolation={isolation} />}
        </Row>
      ))}
    </Rows>
  );
}

function TaskIndex({ benchmark }: { benchmark: BenchmarkView }) {
  const { tasks } = benchmark;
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
      {groups.map(({ name, members }, index) => (
        <div key={index} className="space-y-2 p-4">
          {name && (
            <h3 className="font-semibold">
              {name}{" "}
              <span className="ml-1 text-xs font-normal text-muted">{counted(members.length, "task")}</span>
            </h3>
          )}
          <ul className="columns-3xs gap-x-8">
            {members.map(({ slug, title, isolation }) => (
              <li key={slug} className="break-inside-avoid py-1">
                <a href={`/benchmarks/${benchmark.slug}/tasks/${slug}`} className="quiet-link text-accent">
                  {title}
                </a>{" "}
                {benchmark.runnable && isolation === "shared" && <IsolationMark isolation={isolation} />}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
}

export function IsolationMark({ isolation }: { isolation: keyof typeof ISOLATIONS }) {
  const { name, means } = ISOLATIONS[isolation];
  return (
    <Badge alarm={isolation === "shared"} means={means}>
      Grader {name.toLowerCase()}
    </Badge>
  );
}
