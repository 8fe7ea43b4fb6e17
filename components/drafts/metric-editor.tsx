import { TERMS } from "../board/glossary";
import { Button } from "../ui/button";
import { FieldLine } from "../ui/field-line";
import { CheckField, SelectField } from "../ui/fields";
import { binder, TextLine, VERBATIM } from "./inputs";
import {
  defaultKey,
  metricName,
  namesOf,
  NEW_METRIC,
  NEW_SUBTASK,
  subtaskName,
  type MetricFields,
  type SubtaskFields,
} from "./metrics-form";

const DIRECTIONS = [
  { slug: "higher", name: "Higher is better" },
  { slug: "lower", name: "Lower is better" },
];

interface Props<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

interface ItemProps<Value> extends Props<Value> {
  name: string;
  /** Absent for the last one left. */
  onRemove: (() => void) | undefined;
}

/** The props of the item at `index` in a list that must keep one. */
const itemOf = <Value,>(list: Value[], index: number, onChange: (list: Value[]) => void) => ({
  value: list[index]!,
  onChange: (value: Value) => onChange(list.with(index, value)),
  onRemove: list.length > 1 ? () => onChange(list.toSpliced(index, 1)) : undefined,
});

export function MetricEditor({ value: subtasks, onChange }: Props<SubtaskFields[]>) {
  return (
    <>
      {subtasks.map((subtask, index) => (
        <Subtask key={index} name={subtaskName(subtask, index)} {...itemOf(subtasks, index, onChange)} />
      ))}
      <Button onClick={() => onChange([...subtasks, NEW_SUBTASK])}>Add a sub-task</Button>
    </>
  );
}

function Subtask({ name, value: subtask, onChange, onRemove }: ItemProps<SubtaskFields>) {
  const bind = binder(subtask, onChange);
  const setMetrics = (metrics: MetricFields[]) => onChange({ ...subtask, metrics });
  return (
    <div
      role="group"
      aria-label={`Sub-task: ${name}`}
      className="card divide-y divide-line overflow-hidden *:p-4"
    >
      <div className="space-y-3 bg-well/60">
        <FieldLine>
          <TextLine label="Sub-task" {...bind("title")} />
          <TextLine
            label="Sub-task’s slug"
            placeholder={namesOf(subtask).slug}
            {...VERBATIM}
            {...bind("slug")}
          />
          <Button onClick={() => setMetrics([...subtask.metrics, NEW_METRIC])}>Add a metric</Button>
          {onRemove && <Button onClick={onRemove}>Remove the sub-task</Button>}
        </FieldLine>
        <CheckField
          label="Primary"
          about={TERMS.primary}
          checked={subtask.primary}
          onChange={({ target }) => onChange({ ...subtask, primary: target.checked })}
        />
      </div>
      {subtask.metrics.map((metric, index) => (
        <Metric
          key={index}
          name={metricName(metric, index)}
          subtask={subtask}
          {...itemOf(subtask.metrics, index, setMetrics)}
        />
      ))}
    </div>
  );
}

function Metric({
  name,
  subtask,
  value: metric,
  onChange,
  onRemove,
}: ItemProps<MetricFields> & { subtask: SubtaskFields }) {
  const bind = binder(metric, onChange);
  const key = defaultKey(subtask, metric);
  return (
    <div role="group" aria-label={`Metric: ${name}`} className="space-y-3">
      <FieldLine>
        <TextLine label="Metric" {...bind("title")} />
        <SelectField
          label="Direction"
          choices={DIRECTIONS}
          value={metric.direction}
          onChange={({ target }) => bind("direction").onChange(target.value)}
        />
        <TextLine label="Baseline" {...VERBATIM} {...bind("baseline")} />
        <TextLine label="Reference" {...VERBATIM} {...bind("reference")} />
        {onRemove && <Button onClick={onRemove}>Remove the metric</Button>}
      </FieldLine>
      <details>
        <summary className="text-sm wrap-anywhere text-muted">
          More settings
          {namesOf(metric).slug && !metric.meanOf && (
            <>
              {" · "}read from <code>{metric.key || key}</code>
            </>
          )}
          {!metric.scored && " · not scored"}
        </summary>
        <div className="space-y-3 pt-3">
          <FieldLine>
            <TextLine
              label="Metric’s slug"
              placeholder={namesOf(metric).slug}
              {...VERBATIM}
              {...bind("slug")}
            />
            <TextLine
              label="Key in the grader’s reward.json"
              placeholder={key}
              {...VERBATIM}
              {...bind("key")}
            />
            <TextLine
              label="Or the mean of these metrics"
              placeholder="Slugs, with commas"
              {...VERBATIM}
              {...bind("meanOf")}
            />
          </FieldLine>
          <FieldLine>
            <TextLine label="Least plausible value" {...VERBATIM} {...bind("min")} />
            <TextLine label="Greatest plausible value" {...VERBATIM} {...bind("max")} />
            <TextLine label="Tolerance, in its own unit" {...VERBATIM} {...bind("tolerance")} />
            <TextLine label="Cap on a lower-is-better ratio" {...VERBATIM} {...bind("cap")} />
          </FieldLine>
          <CheckField
            label="Scored"
            about="One that is not counts only towards completion."
            checked={metric.scored}
            onChange={({ target }) => onChange({ ...metric, scored: target.checked })}
          />
        </div>
      </details>
    </div>
  );
}
