"use client";

import { useState } from "react";
import type { RulesView } from "@/lib/contracts/api/rules";
import type { ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { Button } from "../ui/button";
import { FieldLine } from "../ui/field-line";
import { SelectField, TextField } from "../ui/fields";
import { SavingForm } from "./saving-form";
import { BudgetFields, LimitFields, readBudget, readLimits } from "./track-fields";

const KINDS = [
  { slug: "here", name: "Agents that run here" },
  { slug: "elsewhere", name: "Results from elsewhere" },
];

export function NewTrack({ rules: { benchmark, tracks } }: { rules: RulesView }) {
  const bases = tracks.filter(({ limits }) => limits);
  const [kind, setKind] = useState<string | null>(null);

  async function add(field: ReadField) {
    const allowed = kind === "here" ? { limits: readLimits(field) } : { budget: readBudget(field) };
    const body = { slug: field("slug"), name: field("name"), ...allowed };
    await api("POST /benchmarks/{slug}/tracks", { params: { slug: benchmark.slug }, body });
    setKind(null);
  }

  if (kind === null)
    return <Button onClick={() => setKind(bases.length > 0 ? "here" : "elsewhere")}>New track</Button>;
  return (
    <div className="card p-4">
      <SavingForm
        submit="Add the track"
        action={add}
        beside={<Button onClick={() => setKind(null)}>Cancel</Button>}
      >
        <FieldLine>
          <TextField label="Name" name="name" maxLength={80} autoFocus />
          <TextField label="Slug" name="slug" maxLength={64} placeholder="24h-2gpu" />
          <SelectField
            label="For"
            choices={KINDS}
            value={kind}
            onChange={(event) => setKind(event.target.value)}
          />
        </FieldLine>
        {kind === "here" ? (
          <LimitFields limits={bases[0]?.limits ?? undefined} bases={bases} />
        ) : (
          <BudgetFields />
        )}
      </SavingForm>
    </div>
  );
}
