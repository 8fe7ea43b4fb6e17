import type { ReadyAgentView } from "@/lib/contracts/api/submitting";

interface Props {
  agents: ReadyAgentView[];
  chosen: string | undefined;
  onChange: (slug: string) => void;
}

export function ReadyFields({ agents, chosen, onChange }: Props) {
  return (
    <fieldset className="grid gap-2 sm:grid-cols-2">
      <legend className="sr-only">Ready agents</legend>
      {agents.map(({ slug, name, description, api }) => (
        <label
          key={slug}
          className="card flex cursor-pointer gap-2.5 p-3 text-sm has-checked:border-accent has-checked:bg-tint"
        >
          <input
            type="radio"
            name="ready"
            className="mt-0.5 size-4 shrink-0"
            checked={slug === chosen}
            onChange={() => onChange(slug)}
          />
          <span>
            <span className="font-medium">{name}</span>{" "}
            <span className="block text-muted">
              {description} {api}
            </span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
