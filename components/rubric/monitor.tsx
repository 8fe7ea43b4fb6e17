"use client";

import type { RunRubric } from "@/lib/contracts/api/run-rubrics";
import type { RunView } from "@/lib/contracts/api/runs";
import { LabOnly } from "../run/lab-only";
import { ActionForm } from "../ui/action-form";
import { api } from "../ui/api";
import { Decision } from "../ui/decision";
import { SelectField } from "../ui/fields";
import { inertText } from "../ui/inert-text";
import { Empty } from "../ui/notice";
import { ReasonField } from "./reason-field";

interface Props {
  run: Pick<RunView, "id" | "status" | "canManage">;
  rubric: RunRubric;
}

export function Monitor({ run: { id, status, canManage }, rubric: { flags, rulings, canRule } }: Props) {
  const rule = (flag: number | null, reason: string) =>
    api("POST /runs/{id}/rubric/rulings", { params: { id }, body: { flag, reason } });
  const flagged = flags !== null && flags.length > 0;
  return (
    <>
      {!canManage && <LabOnly what="the monitor’s flags" />}
      {canManage && !flagged && (
        <Empty>
          {flags
            ? "It saw no blacklisted address near a command that fetches."
            : "It has not looked at this run."}
        </Empty>
      )}
      {flagged && (
        <p className="text-sm">
          A blacklisted address stands near a command that fetches. A flag changes no score, unless a
          maintainer confirms it.
        </p>
      )}
      {flags?.map(({ address, where, excerpt }, at) => (
        <figure key={at} className="card overflow-hidden">
          <figcaption className="bg-well px-3 py-2 text-sm wrap-anywhere">
            {at + 1}. <code>{address}</code> <span className="text-muted">· {inertText(where)}</span>
          </figcaption>
          <pre className="px-3 py-2 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere">
            {inertText(excerpt)}
          </pre>
        </figure>
      ))}
      {rulings.map(({ disqualifies, address, ...decision }, at) => (
        <Decision key={rulings.length - at} {...decision} replaced={at > 0}>
          {disqualifies
            ? `Disqualified${address === null ? "" : ` for the use of ${address}`}`
            : "The disqualification was withdrawn"}
        </Decision>
      ))}
      {canRule && flagged && status !== "disqualified" && (
        <ActionForm
          submit="Confirm and disqualify"
          action={(field) => rule(Number(field("flag")), field("reason"))}
        >
          <div className="w-full">
            <ReasonField />
          </div>
          <SelectField
            label="Flag"
            name="flag"
            choices={flags.map(({ address }, at) => ({ slug: String(at), name: `${at + 1}. ${address}` }))}
          />
        </ActionForm>
      )}
      {canRule && flagged && status === "disqualified" && (
        <ActionForm submit="Withdraw" action={(field) => rule(null, field("reason"))}>
          <ReasonField />
        </ActionForm>
      )}
    </>
  );
}
