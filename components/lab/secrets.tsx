"use client";

import { useId, useRef, useState } from "react";
import type { Output } from "@/lib/client/api";
import type { LabView } from "@/lib/contracts/api/accounts";
import type { SecretView } from "@/lib/contracts/api/secrets";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { TextField } from "../ui/fields";
import { Empty, Notice } from "../ui/notice";
import { Row, Rows } from "../ui/rows";
import { Time } from "../ui/time";

const USUAL_NAMES = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "HF_TOKEN"];

export function Secrets({ lab: { slug, role }, secrets }: { lab: LabView; secrets: SecretView[] }) {
  const [stored, setStored] = useState<Output<"PUT /labs/{slug}/secrets/{name}">>();
  const value = useRef<HTMLTextAreaElement>(null);
  const id = useId();

  async function store(field: ReadField) {
    setStored(undefined);
    const params = { slug, name: field("secret").trim() };
    setStored(
      await api("PUT /labs/{slug}/secrets/{name}", { params, body: { value: value.current!.value } }),
    );
  }

  async function remove(name: string) {
    await api("DELETE /labs/{slug}/secrets/{name}", { params: { slug, name } });
    setStored(undefined);
  }

  return (
    <>
      {role !== null && (
        <ActionForm submit="Store the secret" action={store}>
          <TextField
            label="Secret’s name"
            name="secret"
            list={`${id}-names`}
            placeholder="OPENAI_API_KEY"
            // It goes in an address, so a key that was pasted here by mistake is stopped before it is sent.
            pattern="\s*[A-Za-z_][A-Za-z0-9_]{0,63}\s*"
            title="Letters, digits and underscores, such as OPENAI_API_KEY"
            autoComplete="off"
            spellCheck={false}
          />
          <datalist id={`${id}-names`}>
            {[...new Set([...secrets.map(({ name }) => name), ...USUAL_NAMES])].map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          <div className="min-w-0 flex-1 basis-44">
            <label htmlFor={id} className="mb-1 block text-sm font-medium">
              Value
            </label>
            {/* A password field would drop a key file's line breaks. It has no name, or a form sent before the scripts have loaded would put it in the address. */}
            <textarea
              ref={value}
              id={id}
              required
              rows={1}
              wrap="off"
              autoComplete="off"
              autoCapitalize="off"
              spellCheck={false}
              className="control block resize-none overflow-hidden leading-9.5 [-webkit-text-security:disc]"
            />
          </div>
        </ActionForm>
      )}
      {stored && (
        <Notice title={`${stored.name} is ${stored.replaced ? "replaced" : "stored"}`}>
          {stored.notices.map((notice) => (
            <p key={notice}>{notice}</p>
          ))}
          <p>
            {stored.replaced
              ? "Runs use the new value from their next start. Resume any that were paused for it."
              : "Choose it when you submit a ready agent, or list it under secrets in agent.toml."}
          </p>
        </Notice>
      )}
      {secrets.length === 0 ? (
        <Empty>No secrets. Store a provider’s key to run an agent that calls a model.</Empty>
      ) : (
        <Rows>
          {secrets.map((secret) => (
            <Row key={secret.name} title={<code>{secret.name}</code>} detail={<History {...secret} />}>
              <ConfirmButton
                small
                label="Delete"
                question={`Delete ${secret.name}?`}
                confirm="Delete the secret"
                action={() => remove(secret.name)}
              >
                Runs that need it and have not started will wait until it is stored again. A run that has
                started keeps it: to stop that one, cancel it or revoke the key with its provider.
              </ConfirmButton>
            </Row>
          ))}
        </Rows>
      )}
    </>
  );
}

function History({ setBy, setAt, usedAt, readable }: SecretView) {
  return (
    <>
      Set {setBy && `by ${setBy}, `}
      <Time at={setAt} /> ·{" "}
      {usedAt ? (
        <>
          last sent to a runner <Time at={usedAt} />
        </>
      ) : (
        "never used"
      )}
      {!readable && (
        <span className="block text-alarm">
          The portal no longer has the key that opens it. Store it again.
        </span>
      )}
    </>
  );
}
