"use client";

import { useState } from "react";
import type { RulesView, TrackChange } from "@/lib/contracts/api/rules";
import { ActionButton } from "../ui/action-button";
import type { ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { ConfirmButton } from "../ui/confirm-button";
import { FieldLine } from "../ui/field-line";
import { TextField } from "../ui/fields";
import { Row, Rows } from "../ui/rows";
import { SavingForm } from "./saving-form";
import { BudgetFields, LimitFields, readBudget, readLimits } from "./track-fields";
import { describeAllowance } from "./track-text";

interface Props {
  rules: RulesView;
  /** The slugs of the tracks that have entries. */
  fixed: string[];
}

function TrackRow({ rules, track, fixed }: Props & { track: RulesView["tracks"][number] }) {
  const [editing, setEditing] = useState(false);
  const { slug, name, limits, budget, closed } = track;
  const params = { slug: rules.benchmark.slug, track: slug };
  const change = (body: TrackChange) => api("PATCH /benchmarks/{slug}/tracks/{track}", { params, body });
  const isFixed = fixed.includes(slug);
  const bases = rules.tracks.slice(0, rules.tracks.indexOf(track)).filter((track) => track.limits);

  async function save(field: ReadField) {
    const allowed = limits ? { limits: readLimits(field) } : { budget: readBudget(field) };
    await change({ name: field("name"), ...(!isFixed && allowed) });
    setEditing(false);
  }

  if (editing) {
    return (
      <li className="p-4">
        <SavingForm
          submit="Save the track"
          action={save}
          beside={<Button onClick={() => setEditing(false)}>Cancel</Button>}
        >
          <FieldLine>
            <TextField label={`Name of “${slug}”`} name="name" maxLength={80} defaultValue={name} autoFocus />
          </FieldLine>
          {isFixed ? (
            <p className="text-sm text-muted">
              Entries are on it, so its limits cannot change. Add a track with the new limits, and close this
              one.
            </p>
          ) : limits ? (
            <LimitFields limits={limits} bases={bases} />
          ) : (
            <BudgetFields budget={budget} />
          )}
        </SavingForm>
      </li>
    );
  }
  return (
    <Row
      title={
        <>
          {name} <code className="font-normal text-muted">{slug}</code>{" "}
          {closed && <Badge alarm>closed</Badge>}{" "}
          {isFixed && (
            <Badge means="Runs that share a track must have had the same limits.">has entries</Badge>
          )}
        </>
      }
      detail={describeAllowance(track)}
    >
      <Button small onClick={() => setEditing(true)}>
        Edit
      </Button>
      <ActionButton small action={() => change({ closed: !closed })}>
        {closed ? "Reopen" : "Close"}
      </ActionButton>
      {!isFixed && (
        <ConfirmButton
          small
          label="Remove"
          question={`Remove ${name}?`}
          confirm="Remove the track"
          action={() => api("DELETE /benchmarks/{slug}/tracks/{track}", { params })}
        >
          It has no entries, so no result is lost.
        </ConfirmButton>
      )}
    </Row>
  );
}

export function TrackList(props: Props) {
  return (
    <Rows>
      {props.rules.tracks.map((track) => (
        <TrackRow key={track.slug} {...props} track={track} />
      ))}
    </Rows>
  );
}
