"use client";

import { useState } from "react";
import { FAILURE_MODES, FAILURE_WORDS, type FailureMode } from "@/lib/contracts/failure-modes";
import { api } from "../ui/api";
import { Button } from "../ui/button";
import { CheckField } from "../ui/fields";
import { Failure } from "../ui/notice";
import { useAction } from "../ui/use-action";

export function TagForm({ id, saved }: { id: string; saved: FailureMode[] | null }) {
  const { run, busy, error } = useAction();
  const [chosen, setChosen] = useState(saved ?? []);
  const save = (modes: FailureMode[] | null) =>
    run(async () => {
      await api("PUT /runs/{id}/review/failures", { params: { id }, body: { modes } });
      setChosen(modes ?? []);
    });

  return (
    <form
      aria-label="Tag failure modes"
      className="card space-y-3 p-4"
      onSubmit={(event) => {
        event.preventDefault();
        save(chosen);
      }}
    >
      {FAILURE_MODES.map((mode) => (
        <CheckField
          key={mode}
          label={FAILURE_WORDS[mode].name}
          about={FAILURE_WORDS[mode].means}
          checked={chosen.includes(mode)}
          onChange={({ target }) =>
            setChosen(target.checked ? [...chosen, mode] : chosen.filter((one) => one !== mode))
          }
        />
      ))}
      <div className="flex flex-wrap gap-2">
        <Button type="submit" busy={busy}>
          {chosen.length > 0 ? "Save the tags" : "Record that it shows none"}
        </Button>
        {saved && (
          <Button busy={busy} onClick={() => save(null)}>
            Mark as not read
          </Button>
        )}
      </div>
      <Failure message={error} />
    </form>
  );
}
