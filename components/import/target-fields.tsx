import type { Named } from "../submit/choices";
import { SelectField } from "../ui/fields";
import { NEW_BENCHMARK, type FieldProps } from "./request";

export interface TargetChoices {
  benchmarks: (Named & { tracks: Named[] })[];
  labs: Named[];
  canCreate: boolean;
}

export function TargetFields({ benchmarks, labs, canCreate, fields, onChange }: TargetChoices & FieldProps) {
  const tracks = benchmarks.find(({ slug }) => slug === fields.benchmark)?.tracks ?? [];
  return (
    <div className="flex flex-wrap gap-4">
      <SelectField
        label="Benchmark"
        choices={[
          ...(fields.benchmark === "" ? [{ slug: "", name: "Choose one…" }] : []),
          ...benchmarks,
          ...(canCreate ? [{ slug: NEW_BENCHMARK, name: "A new one, from these results" }] : []),
        ]}
        value={fields.benchmark}
        onChange={({ target }) => onChange({ benchmark: target.value, track: "" })}
      />
      {tracks.length > 0 && (
        <SelectField
          label="Track"
          choices={[{ slug: "", name: "No track" }, ...tracks]}
          value={fields.track}
          onChange={({ target }) => onChange({ track: target.value })}
        />
      )}
      <SelectField
        label="Lab"
        choices={labs}
        value={fields.lab}
        onChange={({ target }) => onChange({ lab: target.value })}
      />
    </div>
  );
}
