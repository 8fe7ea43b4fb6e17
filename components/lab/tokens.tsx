"use client";

import { useState } from "react";
import type { Output } from "@/lib/client/api";
import type { LabView } from "@/lib/contracts/api/accounts";
import { personName } from "../account/person";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { Badge } from "../ui/badge";
import { ConfirmButton } from "../ui/confirm-button";
import { CheckField, TextField } from "../ui/fields";
import { Empty, Notice } from "../ui/notice";
import { Row, Rows } from "../ui/rows";
import { Snippet } from "../ui/snippet";
import { Time } from "../ui/time";

export function ApiTokens({
  lab: { slug, role, tokens },
  isMaintainer,
}: {
  lab: LabView;
  isMaintainer: boolean;
}) {
  const [made, setMade] = useState<Output<"POST /labs/{slug}/tokens">>();

  async function create(field: ReadField) {
    const body = { name: field("name"), maintainer: field("maintainer") !== "" };
    setMade(await api("POST /labs/{slug}/tokens", { params: { slug }, body }));
  }

  async function revoke(id: string) {
    await api("DELETE /labs/{slug}/tokens/{id}", { params: { slug, id } });
    if (made?.id === id) setMade(undefined);
  }

  const powers = (
    <CheckField
      name="maintainer"
      label="With a maintainer’s powers"
      about="It can then manage runners and see every lab’s work."
    />
  );
  return (
    <>
      {role !== null && (
        <ActionForm submit="Create a token" action={create} extra={isMaintainer && powers}>
          <TextField
            label="Name of a new token"
            name="name"
            placeholder="laptop"
            autoComplete="off"
            maxLength={80}
          />
        </ActionForm>
      )}
      {made && (
        <Notice title={`Copy the token “${made.name}” now`}>
          <p>Only its hash is kept, so it cannot be shown again.</p>
          <Snippet label="Token">{made.token}</Snippet>
          <Snippet label="Run this, and paste the token when asked">{`assay login ${location.origin}`}</Snippet>
        </Notice>
      )}
      {tokens.length === 0 ? (
        <Empty>No tokens. A member can create one to submit from a terminal or from CI.</Empty>
      ) : (
        <Rows>
          {tokens.map(({ id, name, hint, holder, maintainer, lastUsedAt }) => (
            <Row
              key={id}
              title={
                <>
                  {name} <code className="mx-1 font-normal text-muted">{hint}…</code>{" "}
                  {maintainer && <Badge>maintainer</Badge>}
                </>
              }
              detail={
                <>
                  {personName(holder)} ·{" "}
                  {lastUsedAt ? (
                    <>
                      last used <Time at={lastUsedAt} />
                    </>
                  ) : (
                    "never used"
                  )}
                </>
              }
            >
              <ConfirmButton
                small
                label="Revoke"
                question={`Revoke “${name}”?`}
                confirm="Revoke the token"
                action={() => revoke(id)}
              >
                Whatever uses it is refused from now on. Runs that it started go on.
              </ConfirmButton>
            </Row>
          ))}
        </Rows>
      )}
    </>
  );
}
