import { REFERENCE_KINDS } from "@/lib/contracts/task";
import { LINES } from "../board/glossary";
import { Columns } from "../ui/columns";
import { FieldLine } from "../ui/field-line";
import { SelectField } from "../ui/fields";
import { Section } from "../ui/section";
import { TextArea } from "../ui/text-area";
import { binder, TextLine, VERBATIM } from "./inputs";
import type { FormProps, MethodFields } from "./task-form";

const KINDS: Record<(typeof REFERENCE_KINDS)[number], string> = {
  "reference-solution": "A solution written for the task",
  "published-result": "People’s published result",
  "timed-attempts": "People’s timed attempts",
  threshold: "A target that its authors set",
};

interface Props<Method> {
  method: Method;
  onChange: (method: Method) => void;
}

export function MethodInputs<Method extends MethodFields>({ method, onChange }: Props<Method>) {
  const bind = binder(method, onChange);
  return (
    <>
      <FieldLine>
        <TextLine label="Name" {...bind("label")} />
        <TextLine label="Address" inputMode="url" placeholder="https://" {...bind("url")} />
      </FieldLine>
      <TextLine label="Source" placeholder="Authors, year, table" {...bind("source")} />
    </>
  );
}

/** Where the baseline's and the reference's values come from. */
export function MethodSections({ form: { baseline, reference }, onChange }: FormProps) {
  const bind = binder(reference, (reference) => onChange({ reference }));
  return (
    <Columns>
      <Section title="Baseline" about={LINES.baseline}>
        <MethodInputs method={baseline} onChange={(baseline) => onChange({ baseline })} />
        <TextArea
          label="Command"
          about="The check runs it in the workspace, in place of an agent, and expects the baseline’s values."
          rows={1}
          className="font-mono"
          {...VERBATIM}
          {...binder(baseline, (baseline) => onChange({ baseline }))("command")}
        />
      </Section>
      <Section title="Reference or human result" about={LINES[reference.kind]}>
        <SelectField
          label="Kind"
          choices={REFERENCE_KINDS.map((slug) => ({ slug, name: KINDS[slug] }))}
          value={reference.kind}
          onChange={({ target }) => bind("kind").onChange(target.value)}
        />
        <MethodInputs method={reference} onChange={(reference) => onChange({ reference })} />
        <FieldLine>
          <TextLine label="People or attempts" inputMode="numeric" {...bind("n")} />
          <TextLine label="Hours that each had" inputMode="decimal" {...bind("hours")} />
        </FieldLine>
      </Section>
    </Columns>
  );
}
