import type { ReadyAgentView } from "@/lib/contracts/api/submitting";
import { RadioCard } from "../ui/radio-card";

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
        <RadioCard
          key={slug}
          name="ready"
          label={name}
          checked={slug === chosen}
          onChange={() => onChange(slug)}
        >
          {description} {api}
        </RadioCard>
      ))}
    </fieldset>
  );
}
