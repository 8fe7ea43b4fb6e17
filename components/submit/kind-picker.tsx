import { AGENT_KINDS, type Kind } from "./draft";

export function KindPicker({ kind, onChange }: { kind: Kind; onChange: (kind: Kind) => void }) {
  return (
    <fieldset>
      <legend className="mb-1 text-sm font-medium">Where the agent comes from</legend>
      <div className="grid grid-cols-2 gap-0.5 rounded-md bg-well p-0.5 text-sm text-muted sm:grid-cols-4">
        {AGENT_KINDS.map(({ slug, name }) => (
          <label
            key={slug}
            className="relative rounded-[5px] px-3 py-2 text-center hover:text-ink has-checked:bg-card has-checked:font-semibold has-checked:text-ink has-checked:ring-1 has-checked:ring-edge/50"
          >
            <input
              type="radio"
              name="kind"
              className="absolute inset-0 size-full cursor-pointer appearance-none rounded-[5px]"
              checked={slug === kind}
              onChange={() => onChange(slug)}
            />
            {name}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
