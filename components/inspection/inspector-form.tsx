"use client";

import type { InspectorView } from "@/lib/contracts/api/inspections";
import { ActionButton } from "../ui/action-button";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { CheckField, SelectField, TextField } from "../ui/fields";

interface Props {
  slug: string;
  inspector: InspectorView | null;
  labs: { slug: string; name: string }[];
}

export function InspectorForm({ slug, inspector, labs }: Props) {
  const params = { slug };
  const save = (field: ReadField) =>
    api("PUT /benchmarks/{slug}/inspector", {
      params,
      body: {
        ...{ model: field("model").trim(), lab: field("lab"), automatic: field("automatic") !== "" },
        ...{ budgetUsd: Number(field("budget")), perDay: Number(field("perDay")) },
      },
    });

  return (
    <div key={JSON.stringify(inspector)} className="space-y-3">
      {labs.length > 0 && (
        <ActionForm
          submit={inspector ? "Save" : "Turn on"}
          action={save}
          extra={
            <CheckField
              name="automatic"
              label="Inspect every run"
              about="Each run that is graded from now on. Without this, only those that a maintainer asks for."
              defaultChecked={inspector?.automatic}
            />
          }
        >
          <TextField
            name="model"
            label="Model"
            placeholder="provider/model"
            defaultValue={inspector?.model}
          />
          <SelectField name="lab" label="Paid by" choices={labs} defaultValue={inspector?.lab.slug} />
          <TextField
            {...{ name: "budget", type: "number", min: 0.01, step: 0.01 }}
            label="Dollars a run, at most"
            defaultValue={inspector?.budgetUsd ?? 2}
          />
          <TextField
            {...{ name: "perDay", type: "number", min: 1, step: 1 }}
            label="Runs a day, at most"
            defaultValue={inspector?.perDay ?? 50}
          />
        </ActionForm>
      )}
      {inspector && (
        <ActionButton action={() => api("DELETE /benchmarks/{slug}/inspector", { params })}>
          Turn off
        </ActionButton>
      )}
    </div>
  );
}
