"use client";

import { useState } from "react";
import type { BoardRules, Normalization } from "@/lib/scoring";
import { correctionPath } from "../drafts/paths";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { SelectField, TextField } from "../ui/fields";

const NORMALIZATIONS = [
  { slug: "ratio", name: "Ratio to the reference" },
  { slug: "gap", name: "Share of the gap closed" },
  { slug: "none", name: "None: raw values" },
];

export function ScoringForm({ benchmarks }: { benchmarks: ({ slug: string; name: string } & BoardRules)[] }) {
  const [chosen, setChosen] = useState(benchmarks[0]);
  if (!chosen) return null;

  async function propose(field: ReadField) {
    const floor = field("floor") === "" ? null : Number(field("floor"));
    const rules = { normalization: field("normalization") as Normalization, floor };
    const { id } = await api("POST /benchmarks/{slug}/corrections", {
      params: { slug: field("slug") },
      body: { rules },
    });
    return correctionPath(id);
  }

  return (
    <div className="max-w-4xl">
      <ActionForm submit="Preview the change" action={propose}>
        <SelectField
          label="Benchmark"
          name="slug"
          choices={benchmarks}
          value={chosen.slug}
          onChange={(event) => setChosen(benchmarks.find(({ slug }) => slug === event.target.value))}
        />
        <SelectField
          key={`${chosen.slug} scale`}
          label="Normalization"
          name="normalization"
          choices={NORMALIZATIONS}
          defaultValue={chosen.normalization}
        />
        <TextField
          key={`${chosen.slug} floor`}
          label="Floor"
          name="floor"
          type="number"
          step="any"
          required={false}
          placeholder="None"
          defaultValue={chosen.floor ?? ""}
        />
      </ActionForm>
    </div>
  );
}
