import { FieldLine } from "../ui/field-line";
import { binder, Line } from "./inputs";
import type { TaskForm } from "./task-form";

interface Props {
  paper: TaskForm["paper"];
  onChange: (paper: TaskForm["paper"]) => void;
}

export function PaperFields({ paper, onChange }: Props) {
  const bind = binder(paper, onChange);
  return (
    <>
      <Line label="Paper’s title" {...bind("title")} />
      <FieldLine>
        <Line label="Paper’s address" inputMode="url" placeholder="https://" {...bind("url")} />
        <Line label="First made public" type="date" {...bind("date")} />
      </FieldLine>
    </>
  );
}
