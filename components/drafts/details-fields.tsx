import { Button } from "../ui/button";
import { Column, Columns } from "../ui/columns";
import { FieldLine } from "../ui/field-line";
import { CheckField } from "../ui/fields";
import { Section } from "../ui/section";
import { TextArea } from "../ui/text-area";
import { binder, TextLine, VERBATIM } from "./inputs";
import { MethodInputs } from "./method-fields";
import { PaperFields } from "./paper-fields";
import type { FormProps, TaskForm } from "./task-form";

type TextKey = { [Key in keyof TaskForm]: TaskForm[Key] extends string ? Key : never }[keyof TaskForm];

const NEW_DATA = { label: "", source: "", url: "", license: "" };

export function DetailsFields({ form, onChange }: FormProps) {
  const bind = (key: TextKey) => ({
    value: form[key],
    onChange: (value: string) => onChange({ [key]: value }),
  });
  return (
    <Columns>
      <Column>
        <Section title="What readers see">
          <TextLine label="Title" {...bind("title")} />
          <TextArea label="Summary" {...bind("summary")} />
          <FieldLine>
            <TextLine label="Category" {...bind("category")} />
            <TextLine label="Licence" placeholder="CC-BY-4.0" {...bind("license")} />
          </FieldLine>
        </Section>
        <Section
          title="Source paper"
          about="An entry is flagged if its model was trained after this date, since the model may have read the paper."
        >
          <PaperFields paper={form.paper} onChange={(paper) => onChange({ paper })} />
        </Section>
        <Section title="Data" about="Each data set that the task holds, with its own licence.">
          {form.data.map((credit, index) => {
            const replace = (next: typeof credit) => onChange({ data: form.data.with(index, next) });
            return (
              <div
                key={index}
                role="group"
                aria-label={`Data set ${index + 1}`}
                className="card space-y-3 p-4"
              >
                <MethodInputs method={credit} onChange={replace} />
                <FieldLine>
                  <TextLine label="Its licence" {...binder(credit, replace)("license")} />
                  <Button onClick={() => onChange({ data: form.data.toSpliced(index, 1) })}>Remove</Button>
                </FieldLine>
              </div>
            );
          })}
          <Button onClick={() => onChange({ data: [...form.data, NEW_DATA] })}>Add a data set</Button>
        </Section>
      </Column>
      <Column>
        <Section title="Safeguards">
          <CheckField
            label="Held out"
            about="What would give the task away, such as its runs’ trajectories, is withheld from the public."
            checked={form.heldOut}
            onChange={({ target }) => onChange({ heldOut: target.checked })}
          />
          <TextArea
            label="Protected files"
            about="One a line, from the top of the workspace, such as data/**. A run that changes one is flagged for review."
            className="font-mono"
            {...VERBATIM}
            {...bind("protected")}
          />
        </Section>
        <Section title="The check" about="A tolerance is a share of the value: 0.01 is one in a hundred.">
          <FieldLine>
            <TextLine label="Tolerance" placeholder="0.01" {...bind("tolerance")} />
            <TextLine label="Tolerance between gradings" {...bind("gradingTolerance")} />
          </FieldLine>
          <TextArea
            label="Files that are no secret"
            about="One a line, such as tests/inputs.csv: those of tests/ or solution/ that the agent is meant to have too."
            rows={2}
            className="font-mono"
            {...VERBATIM}
            {...bind("visible")}
          />
        </Section>
      </Column>
    </Columns>
  );
}
