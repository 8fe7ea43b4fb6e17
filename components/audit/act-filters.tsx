import type { AuditQuery } from "@/lib/contracts/api/audit";
import { SelectField, TextField } from "../ui/fields";

const AUTHORS = [
  { slug: "maintainers", name: "Maintainers" },
  { slug: "labs", name: "Labs" },
  { slug: "portal", name: "The portal itself" },
  { slug: "anyone", name: "Anyone" },
];

interface Props {
  query: AuditQuery;
  benchmarks: { slug: string; name: string }[];
  kinds: string[];
}

const ALL = { slug: "", name: "All" };

export function ActFilters({ query, benchmarks, kinds }: Props) {
  const actions = [...new Set([...kinds, query.action ?? []].flat())].map((slug) => ({ slug, name: slug }));
  return (
    <form aria-label="Filters" className="flex flex-wrap items-end gap-2 *:max-sm:basis-36">
      <SelectField label="By" name="by" choices={AUTHORS} defaultValue={query.by} />
      <SelectField
        label="Benchmark"
        name="benchmark"
        choices={[ALL, ...benchmarks]}
        defaultValue={query.benchmark}
      />
      <SelectField label="Kind" name="action" choices={[ALL, ...actions]} defaultValue={query.action} />
      <TextField label="From (UTC)" name="from" type="date" required={false} defaultValue={query.from} />
      <TextField label="To (UTC)" name="to" type="date" required={false} defaultValue={query.to} />
      {query.person && <input type="hidden" name="person" value={query.person} />}
      {query.subject && <input type="hidden" name="subject" value={query.subject} />}
      <button type="submit" className="button">
        Filter
      </button>
    </form>
  );
}
