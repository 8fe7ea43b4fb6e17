import { slugOf } from "@/lib/contracts/slug";
import { SelectField, TextField } from "../ui/fields";
import type { FieldProps, ImportFields } from "./request";

const STATS = [
  { slug: "", name: "What suits the runs" },
  { slug: "best@3", name: "Best@3" },
  { slug: "mean", name: "Mean" },
  { slug: "median", name: "Median" },
  { slug: "iqm", name: "IQM" },
];

const NORMALIZATIONS = [
  { slug: "", name: "Ratio, if there are references" },
  { slug: "none", name: "None: raw scores" },
  { slug: "ratio", name: "Ratio to the reference" },
  { slug: "gap", name: "Gap from the baseline" },
];

interface Props extends FieldProps {
  onReferences: (file: File | null) => void;
}

export function NewBenchmarkFields({ fields, onChange, onReferences }: Props) {
  return (
    <fieldset className="card min-w-0 space-y-4 px-4 pt-2 pb-4">
      <legend className="mb-0 px-1 text-sm font-semibold">The new benchmark</legend>
      <div className="flex flex-wrap gap-4">
        <TextField
          label="Name"
          maxLength={80}
          value={fields.name}
          onChange={({ target }) => onChange({ name: target.value })}
        />
        <TextField
          label="Slug, for its address"
          required={false}
          placeholder={slugOf(fields.name)}
          value={fields.slug}
          onChange={({ target }) => onChange({ slug: target.value })}
        />
        <SelectField
          label="Ranked by"
          choices={STATS}
          value={fields.stat}
          onChange={({ target }) => onChange({ stat: target.value })}
        />
      </div>
      <div className="flex flex-wrap gap-4">
        <SelectField
          label="Normalization"
          choices={NORMALIZATIONS}
          value={fields.normalization}
          onChange={({ target }) =>
            onChange({ normalization: target.value as ImportFields["normalization"] })
          }
        />
        <TextField
          label="Floor: what a failed run scores"
          type="number"
          step="any"
          placeholder="Usually 0"
          required={false}
          value={fields.floor}
          onChange={({ target }) => onChange({ floor: target.value })}
        />
      </div>
      <TextField
        label="Reference table (optional)"
        type="file"
        required={false}
        className="block w-full text-sm text-muted file:mr-3 file:cursor-pointer file:rounded-md file:border file:border-edge file:bg-card file:px-3 file:py-1.5 file:font-medium file:text-ink"
        onChange={({ target }) => onReferences(target.files?.[0] ?? null)}
      />
    </fieldset>
  );
}
