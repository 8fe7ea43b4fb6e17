"use client";

import type { RulesView } from "@/lib/contracts/api/rules";
import { zonedTimeSchema } from "@/lib/contracts/zoned-time";
import type { ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { FieldLine } from "../ui/field-line";
import { TextField } from "../ui/fields";
import { ZonedTimeField } from "../ui/zoned-time-field";
import { numberOrNull, SavingForm } from "./saving-form";

const TIMES = [
  ["opensAt", "Opens"],
  ["closesAt", "Closes"],
] as const;

const QUOTAS = [
  ["submissionsPerLab", "Submissions for each lab", "No limit"],
  ["periodDays", "Counted over how many days", "All time"],
  ["entriesPerLab", "Entries for each lab", "No limit"],
] as const;

export function RulesForm({ rules }: { rules: RulesView }) {
  function save(field: ReadField) {
    const time = (name: string) =>
      field(name) ? (zonedTimeSchema.safeParse(field(name)).data ?? field(name)) : null;
    const typed = [
      ...TIMES.map(([name]) => [name, time(name)] as const),
      ...QUOTAS.map(([name]) => [name, numberOrNull(field(name))] as const),
    ];
    // Only what was edited here, so that another maintainer's change since the page was opened stays.
    const body = Object.fromEntries<string | number | null>(
      typed.filter(([name, value]) => value !== rules[name]),
    );
    return api("PATCH /benchmarks/{slug}/rules", { params: { slug: rules.benchmark.slug }, body });
  }

  return (
    <div className="card p-4">
      <SavingForm submit="Save the rules" action={save}>
        <div className="flex flex-wrap gap-x-4 gap-y-3">
          {TIMES.map(([name, label]) => (
            <ZonedTimeField key={`${name} ${rules[name]}`} {...{ name, label }} defaultValue={rules[name]} />
          ))}
        </div>
        <FieldLine>
          {QUOTAS.map(([name, label, placeholder]) => (
            <TextField
              key={`${name} ${rules[name]}`}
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
