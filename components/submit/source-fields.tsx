import { TextField } from "../ui/fields";
import type { AgentForm, Settled } from "./draft";

interface Props {
  draft: Settled;
  onChange: (change: Partial<AgentForm>) => void;
}

/** Where a git or image agent is. */
export function SourceFields({ draft, onChange }: Props) {
  const text = (
    field: "git" | "commit" | "folder" | "image" | "command" | "name",
    label: string,
    placeholder: string,
  ) => (
    <TextField
      key={field}
      label={label}
      placeholder={placeholder}
      required={field !== "folder" && field !== "name"}
      autoComplete="off"
      autoCapitalize="none"
      spellCheck={false}
      value={draft[field] ?? ""}
      onChange={({ target }) => onChange({ [field]: target.value })}
    />
  );
  const name = text("name", "Entry’s name (optional)", "my-agent");
  return draft.kind === "git" ? (
    <>
      {text("git", "Address", "https://github.com/my-lab/my-agent")}
      {text("commit", "Commit", "All 40 characters")}
      <div className="flex flex-wrap gap-4">
        {text("folder", "Folder (optional)", "Where agent.toml is")}
        {name}
      </div>
    </>
  ) : (
    <>
      {text("image", "Image, with its digest", "ghcr.io/my-lab/my-agent@sha256:…")}
      <div className="flex flex-wrap gap-4">
        {text("command", "Command", "python /opt/agent/main.py")}
        {name}
      </div>
    </>
  );
}

export function SecretFields({ draft, stored, onChange }: Props & { stored: string[] }) {
  const others = stored.filter((name) => name !== draft.key);
  const toggle = (name: string, on: boolean) =>
    onChange({ secrets: others.filter((other) => (other === name ? on : draft.secrets.includes(other))) });
  if (others.length === 0) return null;
  return (
    <fieldset className="text-sm">
      <legend className="mb-1 font-medium">Other secrets that it needs</legend>
      <div className="flex flex-wrap gap-x-5 gap-y-2">
        {others.map((name) => (
          <label key={name} className="flex min-w-0 items-center gap-2">
            <input
              type="checkbox"
              className="size-4 shrink-0"
              checked={draft.secrets.includes(name)}
              onChange={({ target }) => toggle(name, target.checked)}
            />
            <code className="min-w-0 wrap-anywhere">{name}</code>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
