import { FieldLine } from "../ui/field-line";
import { binder, TextLine } from "./inputs";
import type { TaskForm } from "./task-form";

interface Props {
  paper: TaskForm["paper"];
  onChange: (paper: TaskForm["paper"]) => void;
}

export function PaperFields({ paper, onChange }: Props) {
  const bind = binder(paper, onChange);
  return (
    <>
      <TextLine label="Paper’s title" {...bind("title")} />
      <FieldLine>
        <TextLine label="Paper’s address" inputMode="url" placeholder="https://" {...bind("url")} />
        <TextLine label="First made public" type="date" {...bind("date")} />
      </FieldLine>
    </>
  );
}
