"use client";

import { useState } from "react";
import type { NewTrack } from "@/lib/contracts/api/rules";
import type { TrackView } from "@/lib/contracts/api/shared";
import type { Limits } from "@/lib/contracts/limits";
import { UNKNOWN_BUDGET, type Budget } from "@/lib/contracts/published";
import type { ReadField } from "../ui/action-form";
import { FieldLine } from "../ui/field-line";
import { CheckField, SelectField, TextField } from "../ui/fields";
import { numberOrNull } from "./saving-form";

const NETWORKS = [
  { slug: "none", name: "None" },
  { slug: "allow-list", name: "Listed hosts only" },
  { slug: "open", name: "Open" },
];

/** Each field's label, least value and step. */
const AMOUNTS = {
  budgetUsd: ["Dollars a run", 0, "any"],
  cpus: ["CPUs", 0.1, "any"],
  gpus: ["GPUs", 0, 1],
  memoryMb: ["Memory in MB", 1, 1],
  diskMb: ["Disk in MB", 1, 1],
  processes: ["Processes", 1, 1],
} as const;
const AMOUNT_NAMES = Object.keys(AMOUNTS) as (keyof typeof AMOUNTS)[];

export function readLimits(field: ReadField): NewTrack["limits"] {
  const network = field("network") as Limits["network"];
  const amounts = Object.fromEntries(AMOUNT_NAMES.map((name) => [name, Number(field(name))]));
  return {
    ...(amounts as Pick<Limits, keyof typeof AMOUNTS>),
    timeSec: Math.round(Number(field("minutes")) * 60),
    network,
    ...(network === "allow-list" && {
      allow: field("allow")
        .split(/[\s,;]+/)
        .filter(Boolean),
    }),
    extends: field("extends") || undefined,
    overridesTasks: field("overridesTasks") !== "",
    hint: field("hint") !== "",
  };
}

/** `bases` are the tracks that it may extend. */
export function LimitFields({ limits, bases }: { limits: Limits | undefined; bases: TrackView[] }) {
  const [network, setNetwork] = useState<string>(limits?.network ?? "none");
  const minutes = limits && Number((limits.timeSec / 60).toFixed(3));
  return (
    <>
      <div className="grid grid-cols-2 items-end gap-x-4 gap-y-3 sm:grid-cols-4 lg:grid-cols-7">
        <TextField
          label="Minutes a run"
          name="minutes"
          type="number"
          min={0.017}
          step="any"
          defaultValue={minutes}
        />
        {AMOUNT_NAMES.map((name) => {
          const [label, min, step] = AMOUNTS[name];
          return (
            <TextField
              key={name}
              {...{ name, label, min, step }}
              type="number"
              defaultValue={limits?.[name]}
            />
          );
        })}
      </div>
      <FieldLine>
        <SelectField
          label="Network"
          name="network"
          choices={NETWORKS}
          value={network}
          onChange={(event) => setNetwork(event.target.value)}
        />
        {network === "allow-list" && (
          <TextField
            label="Allowed hosts"
            name="allow"
            placeholder="package-indexes, *.example.org"
            defaultValue={limits?.allow?.join(", ")}
          />
        )}
        <SelectField
          label="Goes on from the runs of"
          name="extends"
          choices={[{ slug: "", name: "No other track" }, ...bases]}
          defaultValue={limits?.extends}
        />
      </FieldLine>
      <CheckField
        label="Override the tasks’ own limits"
        about="Otherwise a task that asks for less gets less."
        name="overridesTasks"
        defaultChecked={limits?.overridesTasks}
      />
      <CheckField
        label="Give agents the hint"
        about="A task’s hint.md is withheld on other tracks."
        name="hint"
        defaultChecked={limits?.hint}
      />
    </>
  );
}

export const readBudget = (field: ReadField): Budget => ({
  hours: numberOrNull(field("hours")),
  usd: numberOrNull(field("usd")),
  hardware: field("hardware") || null,
});

export function BudgetFields({ budget = UNKNOWN_BUDGET }: { budget?: Budget }) {
  const optional = { required: false, placeholder: "Unknown" };
  const amount = { ...optional, type: "number", min: 0, step: "any" };
  return (
    <FieldLine>
      <TextField {...amount} label="Hours a run" name="hours" defaultValue={budget.hours ?? ""} />
      <TextField {...amount} label="Dollars a run" name="usd" defaultValue={budget.usd ?? ""} />
      <TextField
        {...optional}
        label="Hardware"
        name="hardware"
        maxLength={120}
        defaultValue={budget.hardware ?? ""}
      />
    </FieldLine>
  );
}
