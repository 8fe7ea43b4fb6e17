"use client";

import { useState } from "react";
import type { Output } from "@/lib/client/api";
import type { LabView } from "@/lib/contracts/api/accounts";
import { ActionButton } from "../ui/action-button";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { SelectField, TextField } from "../ui/fields";
import { Notice } from "../ui/notice";
import { Row, Rows } from "../ui/rows";
import { Snippet } from "../ui/snippet";
import { Time } from "../ui/time";

const CHOICES = [
  { slug: "member", name: "Member" },
  { slug: "owner", name: "Owner" },
];

export function Invitations({ lab: { slug, invitations } }: { lab: LabView }) {
  const [made, setMade] = useState<Output<"POST /labs/{slug}/invitations">>();

  async function invite(field: ReadField) {
    const body = { email: field("email"), role: field("role") as "member" | "owner" };
    setMade(await api("POST /labs/{slug}/invitations", { params: { slug }, body }));
  }

  async function withdraw(id: string) {
    await api("DELETE /labs/{slug}/invitations/{id}", { params: { slug, id } });
    if (made?.id === id) setMade(undefined);
  }

  return (
    <>
      <ActionForm submit="Invite" action={invite}>
        <TextField label="E-mail address" name="email" type="email" autoComplete="off" maxLength={254} />
        <SelectField label="Role" name="role" choices={CHOICES} />
      </ActionForm>
      {made && (
        <Notice title={made.mailed ? `Mailed to ${made.email}` : `Pass this link to ${made.email}`}>
          <p>
            {!made.mailed && "It was not mailed. "}Whoever opens it first joins the lab, and it is not shown
            again.
          </p>
          <Snippet label="Invitation link">{made.link}</Snippet>
        </Notice>
      )}
      {invitations.length > 0 && (
        <Rows>
          {invitations.map(({ id, email, role, expiresAt }) => (
            <Row
              key={id}
              title={email}
              detail={
                <>
                  Invited as {role}, until <Time at={expiresAt} />
                </>
              }
            >
              <ActionButton small action={() => withdraw(id)}>
                Withdraw
              </ActionButton>
            </Row>
          ))}
        </Rows>
      )}
    </>
  );
}
