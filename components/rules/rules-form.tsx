"use client";

import type { RulesView } from "@/lib/contracts/api/rules";
import { api } from "../ui/api";
import { TextField } from "../ui/fields";
import { ZonedTimeField } from "../ui/zoned-time-field";
import { FieldLine, numberOrNull, SavingForm, type ReadField } from "./saving-form";

const QUOTAS = [
  ["submissionsPerLab", "Submissions for each lab", "No limit"],
  ["periodDays", "In any period of days", "In all"],
  ["entriesPerLab", "Entries for each lab", "No limit"],
] as const;

export function RulesForm({ rules }: { rules: RulesView }) {
  const save = (field: ReadField) =>
    api("PATCH /benchmarks/{slug}/rules", {
      params: { slug: rules.benchmark.slug },
      body: {
        opensAt: field("opensAt") || null,
        closesAt: field("closesAt") || null,
        ...Object.fromEntries(QUOTAS.map(([name]) => [name, numberOrNull(field(name))])),
      },
    });

  return (
    <div className="card max-w-4xl p-4">
      <SavingForm submit="Save the rules" action={save}>
        <div className="flex flex-wrap gap-x-4 gap-y-3">
          <ZonedTimeField label="Opens" name="opensAt" defaultValue={rules.opensAt} />
          <ZonedTimeField label="Closes" name="closesAt" defaultValue={rules.closesAt} />
        </div>
        <FieldLine>
          {QUOTAS.map(([name, label, placeholder]) => (
            <TextField
              key={name}
              {...{ name, label, placeholder }}
              type="number"
              min={1}
              required={false}
              defaultValue={rules[name] ?? ""}
            />
          ))}
        </FieldLine>
      </SavingForm>
    </div>
  );
}
