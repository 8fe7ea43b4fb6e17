import { formatCount } from "@/lib/contracts/amounts";
import type { Account } from "@/lib/contracts/api/trajectories";
import { STEP_SOURCES } from "@/lib/contracts/atif";
import { SelectField, TextField } from "../ui/fields";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { trajectoryAddress, filtersOf, isFiltered, type TrajectoryView } from "./address";
import { SOURCES } from "./wording";

/** A plain form, so that every search has an address and works with scripts off. */
export function StepFilters({ view, account }: { view: TrajectoryView; account: Account }) {
  const filters = filtersOf(view);
  const { q, source, tool, conversation } = filters;
  const tools = account.tools
    .filter(({ name }) => name !== "")
    .map(({ name, steps }) => ({ slug: name, name: `${inertText(name)} (${formatCount(steps)})` }));
  if (tool && !tools.some(({ slug }) => slug === tool)) tools.push({ slug: tool, name: inertText(tool) });
  return (
    <form
      key={JSON.stringify([account.account, filters])}
      role="search"
      aria-label="Steps"
      action={`/runs/${view.run}/trajectory`}
      className="grid grid-cols-2 items-end gap-3 md:flex"
    >
      <input type="hidden" name="account" value={account.account} />
      {conversation && <input type="hidden" name="conversation" value={conversation} />}
      <div className="col-span-2 md:flex-3">
        <TextField label="Text" type="search" name="q" defaultValue={q} maxLength={200} required={false} />
      </div>
      <SelectField
        label="Source"
        name="source"
        defaultValue={source}
        choices={[{ slug: "", name: "Any" }, ...STEP_SOURCES.map((slug) => ({ slug, name: SOURCES[slug] }))]}
      />
      <SelectField
        label="Tool"
        name="tool"
        defaultValue={tool}
        choices={[{ slug: "", name: "Any" }, ...tools]}
      />
      <button type="submit" className="button button-primary">
        Search
      </button>
      {isFiltered(view) && (
        <Link href={trajectoryAddress(view)} className="button">
          Show all steps
        </Link>
      )}
    </form>
  );
}
