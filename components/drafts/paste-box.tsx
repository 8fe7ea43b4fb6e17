import { useDeferredValue, useMemo, useState } from "react";
import { readBaselineTable } from "@/lib/client/read-typed";
import { counted } from "@/lib/contracts/amounts";
import { describeFailure } from "../ui/api";
import { Button } from "../ui/button";
import { Failure, Notice } from "../ui/notice";
import { Table } from "../ui/table";
import { TextArea } from "../ui/text-area";
import { VERBATIM } from "./inputs";
import { readSubtasks, subtaskFields, type SubtaskFields } from "./metrics-form";

const EXAMPLE =
  "| subtask | metric | baseline | reference |\n|---|---|---|---|\n| main | accuracy | 0.61 | 0.87 |";

interface Props {
  subtasks: SubtaskFields[];
  onUse: (subtasks: SubtaskFields[]) => void;
}

function tryToRead(text: string, subtasks: SubtaskFields[]) {
  if (!text.trim()) return {};
  try {
    return { table: readBaselineTable(text, readSubtasks(subtasks)) };
  } catch (error) {
    return { refusal: describeFailure(error) };
  }
}

export function PasteBox({ subtasks, onUse }: Props) {
  const [text, setText] = useState("");
  const settled = useDeferredValue(text);
  const { table, refusal = null } = useMemo(() => tryToRead(settled, subtasks), [settled, subtasks]);
  const changes = table?.rows.filter(({ change }) => change !== "unchanged").length ?? 0;

  return (
    <>
      <TextArea
        label="Table"
        about="From a spreadsheet, a CSV file or Markdown, with its row of headings: subtask, metric, baseline, reference (or human), and optionally direction, primary and title. Or a paper’s own table, with a row for each method. Metrics that it does not name stay as they are."
        rows={4}
        wrap="off"
        className="font-mono"
        placeholder={EXAMPLE}
        {...VERBATIM}
        value={text}
        onChange={setText}
      />
      <Failure message={refusal} />
      {table && (
        <>
          <Table label="What the table would change">
            <thead>
              <tr>
                <th scope="col">Metric</th>
                <th scope="col" className="number">
                  Baseline
                </th>
                <th scope="col" className="number">
                  Reference
                </th>
                <th scope="col">Change</th>
              </tr>
            </thead>
            <tbody>
              {table.rows.map(({ subtask, metric, direction, change, before, baseline, reference }) => (
                <tr key={`${subtask}/${metric}`}>
                  <th scope="row">
                    {subtask}, {metric} <span className="under">{direction} is better</span>
                  </th>
                  <Value now={baseline} before={before?.baseline} />
                  <Value now={reference} before={before?.reference} />
                  <td className={change === "unchanged" ? "text-muted" : "font-medium"}>{change}</td>
                </tr>
              ))}
            </tbody>
          </Table>
          {table.notices.map((notice) => (
            <Notice key={notice}>{notice}</Notice>
          ))}
          <Button
            onClick={() => {
              onUse(table.subtasks.map(subtaskFields));
              setText("");
            }}
          >
            Use the table: {counted(changes, "change")}
          </Button>
        </>
      )}
    </>
  );
}

/** In full, since a rounded figure could hide the change. */
function Value({ now, before }: { now: number | null; before: number | null | undefined }) {
  return (
    <td className="number">
      {now ?? "none"}
      {before !== undefined && before !== now && <span className="under"> was {before ?? "none"}</span>}
    </td>
  );
}
