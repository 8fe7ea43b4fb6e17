"use client";

import type { LabView } from "@/lib/contracts/api/accounts";
import { addressOf, personName } from "../account/person";
import { api } from "../ui/api";
import { Badge } from "../ui/badge";
import { ConfirmButton } from "../ui/confirm-button";
import { Empty } from "../ui/notice";
import { Row, Rows } from "../ui/rows";
import { ROLE_WORDS } from "./roles";

export function Members({ lab, me }: { lab: LabView; me: string }) {
  if (lab.members.length === 0)
    return <Empty>This lab has no members. Invite an owner to give it one.</Empty>;
  const owners = lab.members.filter(({ role }) => role === "owner").length;
  return (
    <Rows>
      {lab.members.map((member) => {
        const params = { slug: lab.slug, id: member.id };
        const name = personName(member);
        const role = member.role === "owner" ? "member" : "owner";
        const remove = () => api("DELETE /labs/{slug}/members/{id}", { params });
        return (
          <Row
            key={member.id}
            title={
              <>
                <span className="mr-1">{member.id === me ? `${name} (you)` : name}</span>{" "}
                <Badge means={ROLE_WORDS[member.role]}>{member.role}</Badge>
              </>
            }
            detail={addressOf(member)}
          >
            {lab.canAdminister && (role === "owner" || owners > 1) && (
              <ConfirmButton
                small
                label={`Make ${role}`}
                question={`Change the role of ${name} to ${role}?`}
                confirm="Change the role"
                action={() => api("PATCH /labs/{slug}/members/{id}", { params, body: { role } })}
              >
                {ROLE_WORDS[role]}
              </ConfirmButton>
            )}
            {member.id === me ? (
              <ConfirmButton
                small
                label="Leave"
                question={`Leave ${lab.name}?`}
                confirm="Leave the lab"
                action={() => remove().then(() => "/account")}
              >
                Your tokens for it are revoked, and you need an invitation to come back.
              </ConfirmButton>
            ) : (
              lab.canAdminister && (
                <ConfirmButton
                  small
                  label="Remove"
                  question={`Remove ${name}?`}
                  confirm="Remove the member"
                  action={remove}
                >
                  Their tokens for this lab are revoked at once. What they submitted stays.
                </ConfirmButton>
              )
            )}
          </Row>
        );
      })}
    </Rows>
  );
}
