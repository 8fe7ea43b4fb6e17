"use client";

import type { StorageView } from "@/lib/contracts/api/storage";
import { EXPIRING_KINDS, formatAmount, KIND_NAMES, MAX_RETENTION_DAYS } from "@/lib/contracts/retention";
import { ActionForm } from "../ui/action-form";
import { api } from "../ui/api";
import { TextField } from "../ui/fields";
import { Row, Rows } from "../ui/rows";

export function StorageList({ kinds }: Pick<StorageView, "kinds">) {
  const setRule = (kind: string, given: string) =>
    api("PATCH /storage", { body: { days: { [kind]: given === "" ? null : Number(given) } } });

  return (
    <Rows>
      {kinds.map(({ kind, days, due, ...used }) => (
        <Row
          key={kind}
          title={KIND_NAMES[kind]}
          detail={`${formatAmount(used)}${days === null ? "" : `. Due to expire: ${formatAmount(due)}`}`}
        >
          {EXPIRING_KINDS.some((one) => one === kind) ? (
            <div className="w-62">
              <ActionForm submit="Set" action={(field) => setRule(kind, field("days"))}>
                <TextField
                  key={days}
                  {...{ name: "days", type: "number", min: 1, max: MAX_RETENTION_DAYS, step: 1 }}
                  label="Days to keep"
                  aria-label={`Days to keep ${KIND_NAMES[kind]}`}
                  required={false}
                  placeholder="For good"
                  defaultValue={days ?? ""}
                />
              </ActionForm>
            </div>
          ) : (
            <span className="text-muted">No rule removes these</span>
          )}
        </Row>
      ))}
    </Rows>
  );
}
