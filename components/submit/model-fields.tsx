import { useRef, useState } from "react";
import { SelectField } from "../ui/fields";
import { Notice } from "../ui/notice";
import type { LabChoice } from "./choices";
import { NEW_KEY, NO_KEY, type AgentForm, type Settled } from "./draft";
import { NewKey } from "./new-key";

interface Props {
  draft: Settled;
  lab: LabChoice;
  onChange: (change: Partial<AgentForm>) => void;
}

export function ModelFields({ draft, lab, onChange }: Props) {
  const { kind, providers, provider, model, key } = draft;
  const [notices, setNotices] = useState<string[]>([]);
  const keyField = useRef<HTMLSelectElement>(null);
  return (
    <>
      <div className="flex flex-wrap gap-4">
        <SelectField
          label="Provider"
          choices={[
            ...(kind === "ready" ? [] : [{ slug: "", name: "None: it calls no model" }]),
            ...providers.map(({ slug }) => ({ slug, name: slug })),
          ]}
          value={provider?.slug ?? ""}
          onChange={({ target }) =>
            onChange({
              model: providers.find(({ slug }) => slug === target.value)?.models[0]?.slug ?? "",
              key: undefined,
            })
          }
        />
        {provider && (
          <>
            <SelectField
              label="Model"
              choices={provider.models}
              value={model}
              onChange={({ target }) => onChange({ model: target.value, key })}
            />
            <SelectField
              label="Key"
              ref={keyField}
              choices={[
                ...lab.secrets.map((name) => ({ slug: name, name })),
                { slug: NEW_KEY, name: "Paste a new one" },
                { slug: NO_KEY, name: "None: it needs no key" },
              ]}
              value={key}
              onChange={({ target }) => onChange({ model, key: target.value })}
            />
          </>
        )}
      </div>
      {provider && key === NEW_KEY && (
        <NewKey
          key={`${lab.slug} ${provider.slug}`}
          lab={lab}
          provider={provider}
          onStored={({ name, notices }) => {
            setNotices(notices);
            onChange({ model, key: name });
            // The form that has the focus is about to go.
            keyField.current?.focus();
          }}
        />
      )}
      {notices.length > 0 && <Notice>{notices.join(" ")}</Notice>}
    </>
  );
}
