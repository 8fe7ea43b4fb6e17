import { useState } from "react";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { TextField } from "../ui/fields";
import type { LabChoice, ProviderChoice } from "./choices";

interface Props {
  lab: LabChoice;
  provider: ProviderChoice;
  onStored: (stored: { name: string; notices: string[] }) => void;
}

/** Its first name is one that is free, since runs under way may be using the key that has the usual one. */
function freeName(usual: string, taken: string[]): string {
  let name = usual;
  for (let number = 2; taken.includes(name); number++) name = `${usual}_${number}`;
  return name;
}

export function NewKey({ lab, provider, onStored }: Props) {
  const [name, setName] = useState(freeName(provider.keyName, lab.secrets));

  async function store(field: ReadField) {
    // The name goes in the address, which a proxy may log, so a key pasted there must not be sent.
    if (!/^[A-Za-z_]\w{0,63}$/.test(name))
      throw new Error(`The name must be a variable's, such as ${provider.keyName}, and not the key itself.`);
    const params = { slug: lab.slug, name };
    onStored(await api("PUT /labs/{slug}/secrets/{name}", { params, body: { value: field("value") } }));
  }

  return (
    <div className="card p-4">
      <ActionForm
        submit={lab.secrets.includes(name) ? "Replace the key" : "Store the key"}
        action={store}
        extra={
          <p className="text-sm text-muted">
            It is stored encrypted for {lab.name}, and no one can read it back. The agent never sees it.
          </p>
        }
      >
        <TextField
          label={`Your ${provider.slug} key`}
          name="value"
          type="password"
          autoComplete="new-password"
        />
        <TextField
          label="Store it as"
          value={name}
          autoComplete="off"
          spellCheck={false}
          onChange={({ target }) => setName(target.value.trim())}
        />
      </ActionForm>
    </div>
  );
}
