import { binder, Fields, Line } from "./inputs";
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
      <Fields>
        <Line label="Paper’s address" inputMode="url" placeholder="https://" {...bind("url")} />
        <Line label="First made public" type="date" {...bind("date")} />
      </Fields>
    </>
  );
}
