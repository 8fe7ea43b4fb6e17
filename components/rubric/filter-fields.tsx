import { formatCount } from "@/lib/contracts/amounts";
import type { RunRubric } from "@/lib/contracts/api/run-rubrics";
import { SelectField, TextField } from "../ui/fields";
import { type Filters, SHOWS } from "./rows";

interface Props {
  rubric: RunRubric;
  filters: Filters;
  onChange: (change: Partial<Filters>) => void;
}

const ANY = { slug: "", name: "Any" };

export function FilterFields({ rubric: { leaves, overridden, types, readable }, filters, onChange }: Props) {
  const counts: Record<string, number> = { ...leaves, overridden };
  const grades = Object.entries(SHOWS).map(([slug, { name }]) => ({
    slug,
    name: `${name} (${formatCount(counts[slug]!)})`,
  }));
  return (
    <div role="search" aria-label="Leaves" className="grid grid-cols-2 items-end gap-3 md:flex">
      <div className="col-span-2 md:flex-2">
        <TextField
          label={readable ? "Words or a path" : "A path"}
          type="search"
          maxLength={200}
          required={false}
          value={filters.q}
          onChange={({ target }) => onChange({ q: target.value })}
        />
      </div>
      <SelectField
        label="Grade"
        choices={[ANY, ...grades]}
        value={filters.show}
        onChange={({ target }) => onChange({ show: target.value })}
      />
      <SelectField
        label="Category"
        choices={[
          ANY,
          ...types.map(({ type, leaves }) => ({
            slug: type,
            name: `${type} (${formatCount(leaves.total)})`,
          })),
        ]}
        value={filters.type}
        onChange={({ target }) => onChange({ type: target.value })}
      />
    </div>
  );
}
