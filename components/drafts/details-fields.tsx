import { Button } from "../ui/button";
import { Column, Columns } from "../ui/columns";
import { CheckField } from "../ui/fields";
import { Section } from "../ui/section";
import { binder, Fields, Line, Lines, VERBATIM } from "./inputs";
import { MethodInputs } from "./method-fields";
import { PaperFields } from "./paper-fields";
import type { FormProps } from "./task-form";

const NEW_DATA = { label: "", source: "", url: "", license: "" };

export function DetailsFields({ form, onChange }: FormProps) {
  const bind = (key: "title" | "summary" | "category" | "license" | "protected" | "tolerance") => ({
    value: form[key],
    onChange: (value: string) => onChange({ [key]: value }),
  });
  return (
    <Columns>
      <Column>
        <Section title="What readers see">
          <Line label="Title" {...bind("title")} />
          <Lines label="Summary" {...bind("summary")} />
          <Fields>
            <Line label="Category" {...bind("category")} />
            <Line label="Licence" placeholder="CC-BY-4.0" {...bind("license")} />
          </Fields>
        </Section>
        <Section
          title="Source paper"
          about="An entry is flagged if its model was trained after this date, since the model may have read the paper."
        >
          <PaperFields paper={form.paper} onChange={(paper) => onChange({ paper })} />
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
          <Lines
            label="Protected files"
            about="One a line, from the top of the workspace, such as data/**. A run that changes one is flagged for review."
            className="font-mono"
            {...VERBATIM}
            {...bind("protected")}
          />
          <Line
            label="Tolerance of the check, as a share of each stated value"
            placeholder="0.01"
            {...bind("tolerance")}
          />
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
                <Fields>
                  <Line label="Its licence" {...binder(credit, replace)("license")} />
                  <Button onClick={() => onChange({ data: form.data.toSpliced(index, 1) })}>Remove</Button>
                </Fields>
              </div>
            );
          })}
          <Button onClick={() => onChange({ data: [...form.data, NEW_DATA] })}>Add a data set</Button>
        </Section>
      </Column>
    </Columns>
  );
}
