import { NONE } from "@/lib/boards/format";
import { listed } from "@/lib/boards/grading";
import type { EntryTask } from "@/lib/contracts/api/boards";
import { Section } from "../ui/section";
import { FigureHeads, Table } from "../ui/table";
import { nameRun } from "./wording";

export function RunTests({ runs, task }: Pick<EntryTask, "runs" | "task">) {
  const failed = runs.map(({ tests }) => new Set(tests?.flatMap(({ name, passed }) => (passed ? [] : name))));
  const made = runs.map(({ tests }) => new Set(tests?.map(({ name }) => name)));
  const names = [...new Set(made.flatMap((each) => [...each]))];
  if (names.length === 0) return null;
  const unlisted = runs
    .filter(({ tests, completion }) => !tests && completion === 1)
    .map(({ run }) => nameRun(run));
  const about = [
    "The grader’s own tests.",
    task.subtasks.length === 1 && "They count towards completion, and not the score.",
    task.subtasks.length === 1 &&
      unlisted.length > 0 &&
      `It listed none for ${listed(unlisted)}, where any valid result counts as complete.`,
  ];
  return (
    <Section title="Tests" about={about.filter(Boolean).join(" ")}>
      <Table label="Tests">
        <FigureHeads first="Test" names={runs.map(({ run }) => nameRun(run))} />
        <tbody>
          {names.map((name) => (
            <tr key={name}>
              <th scope="row" className="min-w-40 wrap-anywhere">
                {name}
              </th>
              {runs.map(({ run }, index) => (
                <td key={run} className="number">
                  {failed[index]!.has(name) ? (
                    <span className="text-alarm">failed</span>
                  ) : made[index]!.has(name) ? (
                    "passed"
                  ) : (
                    NONE
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
