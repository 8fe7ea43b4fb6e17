"use client";

import { addressOf, personName, type Person } from "../account/person";
import { ActionForm } from "../ui/action-form";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { TextField } from "../ui/fields";
import { Notice } from "../ui/notice";
import { Row, Rows } from "../ui/rows";

export function MaintainerList({ maintainers, me }: { maintainers: Person[]; me: string }) {
  async function remove(id: string) {
    await api("DELETE /maintainers/{id}", { params: { id } });
    return id === me ? "/account" : null;
  }

  return (
    <>
      {maintainers.every(({ email }) => email === null) && (
        <Notice title="Add your own address">
          No maintainer has an e-mail address yet. Add yours and sign in with it, so that you no longer depend
          on the link that the portal prints at start-up.
        </Notice>
      )}
      <Rows>
        {maintainers.map((person) => (
          <Row
            key={person.id}
            title={`${personName(person)}${person.id === me ? " (you)" : ""}`}
            detail={addressOf(person)}
          >
            <ConfirmButton
              small
              label="Remove"
              question={`Remove ${personName(person)}?`}
              confirm="Remove the maintainer"
              action={() => remove(person.id)}
            >
              The account and its labs stay. Only another maintainer can give the powers back.
            </ConfirmButton>
          </Row>
        ))}
      </Rows>
      <ActionForm
        submit="Add"
        action={(field) => api("POST /maintainers", { body: { email: field("email") } })}
      >
        <TextField label="E-mail address of a new maintainer" name="email" type="email" autoComplete="off" />
      </ActionForm>
    </>
  );
}
