"use client";

import type { Quota } from "@/lib/contracts/api/queue";
import { ActionForm } from "../ui/action-form";
import { api } from "../ui/api";
import { TextField } from "../ui/fields";
import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";
import { QuotaUse } from "./quota-use";

const HOURS = { name: "hours", type: "number", min: 0, step: 1 };

export function QuotaList({ quotas, defaultHours }: { quotas: Quota[]; defaultHours: number }) {
  const setQuota = (slug: string, given: string) =>
    api("PUT /labs/{slug}/quota", { params: { slug }, body: { hours: given === "" ? null : Number(given) } });

  return (
    <>
      <div className="max-w-sm">
        <ActionForm
          submit="Set the default"
          action={(field) => api("PUT /quotas/default", { body: { hours: Number(field("hours")) } })}
        >
          <TextField key={defaultHours} {...HOURS} label="Default hours" defaultValue={defaultHours} />
        </ActionForm>
      </div>
      <Rows>
        {quotas.map((quota) => {
          const { lab, hours, isDefault } = quota;
          return (
            <Row
              key={lab.slug}
              title={
                <Link href={`/labs/${lab.slug}`} className="link">
                  {lab.name}
                </Link>
              }
              detail={
                <div className="max-w-sm">
                  <QuotaUse quota={quota} />
                </div>
              }
            >
              {hours !== null && (
                <ActionForm submit="Set" action={(field) => setQuota(lab.slug, field("hours"))}>
                  <TextField
                    key={isDefault ? "" : hours}
                    {...HOURS}
                    label="Its own hours"
                    required={false}
                    placeholder="The default"
                    defaultValue={isDefault ? "" : hours}
                  />
                </ActionForm>
              )}
            </Row>
          );
        })}
      </Rows>
    </>
  );
}
