"use client";

import { useState } from "react";
import type { Output } from "@/lib/client/api";
import type { ReviewLink } from "@/lib/contracts/api/ledger";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { Badge } from "../ui/badge";
import { ConfirmButton } from "../ui/confirm-button";
import { CheckField, TextField } from "../ui/fields";
import { Notice } from "../ui/notice";
import { Row, Rows } from "../ui/rows";
import { Snippet } from "../ui/snippet";
import { Time } from "../ui/time";

const ANONYMOUS = (
  <CheckField
    name="anonymous"
    label="Withhold the lab’s name"
    about="For a double-blind review. The agent’s name, its description and what it wrote are shown as they are."
  />
);

export function ReviewLinks({ id, links, inLab }: { id: string; links: ReviewLink[]; inLab: boolean }) {
  const [made, setMade] = useState<Output<"POST /entries/{id}/review-links">>();

  async function create(field: ReadField) {
    const body = { label: field("label"), anonymous: field("anonymous") !== "" };
    setMade(await api("POST /entries/{id}/review-links", { params: { id }, body }));
  }

  async function revoke(link: string) {
    await api("DELETE /entries/{id}/review-links/{link}", { params: { id, link } });
    if (made?.id === link) setMade(undefined);
  }

  return (
    <>
      {inLab && (
        <ActionForm submit="Create a link" action={create} extra={ANONYMOUS}>
          <TextField
            label="Who it is for"
            name="label"
            placeholder="The workshop’s reviewers"
            autoComplete="off"
            maxLength={80}
          />
        </ActionForm>
      )}
      {made && (
        <Notice title={`Copy the link for “${made.label}” now`}>
          <p>Only its hash is kept, so it cannot be shown again.</p>
          <Snippet label="Link for reviewers">{made.link}</Snippet>
        </Notice>
      )}
      {links.length > 0 && (
        <Rows>
          {links.map((link) => (
            <Row
              key={link.id}
              title={
                <>
                  <span className="wrap-anywhere">{link.label}</span>{" "}
                  {link.anonymous && <Badge>lab withheld</Badge>}
                </>
              }
              detail={<Time at={link.createdAt} />}
            >
              <ConfirmButton
                small
                label="Revoke"
                question={`Revoke the link for “${link.label}”?`}
                confirm="Revoke the link"
                action={() => revoke(link.id)}
              >
                It stops working at once, also for those who have opened it.
              </ConfirmButton>
            </Row>
          ))}
        </Rows>
      )}
    </>
  );
}
