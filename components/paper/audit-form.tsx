"use client";

import { useState } from "react";
import type { AuditView, PaperView } from "@/lib/contracts/api/papers";
import { AUDIT_FLAGS, MAX_AUDIT_NOTE_CHARS, type AuditFlag } from "@/lib/contracts/papers";
import { api } from "../ui/api";
import { Button } from "../ui/button";
import { CheckField } from "../ui/fields";
import { Failure } from "../ui/notice";
import { TextArea } from "../ui/text-area";
import { useAction } from "../ui/use-action";
import { FLAGS } from "./wording";

type Props = Pick<PaperView, "entry" | "task" | "run"> & { latest: AuditView | undefined };

export function AuditForm({ entry, task, run: audited, latest }: Props) {
  const { run, busy, error } = useAction();
  const [flags, setFlags] = useState<AuditFlag[]>(latest?.flags ?? []);
  const [note, setNote] = useState("");
  const [saved, setSaved] = useState(false);

  async function record() {
    const body = { flags, note };
    await (audited.id === null
      ? api("POST /entries/{id}/tasks/{task}/paper/audits", {
          params: { id: entry.id, task: task.slug },
          query: { run: audited.name },
          body,
        })
      : api("POST /runs/{id}/paper/audits", { params: { id: audited.id }, body }));
    setNote("");
    setSaved(true);
  }

  return (
    <form
      aria-label="Record an audit"
      className="card space-y-4 p-4"
      onChange={() => setSaved(false)}
      onSubmit={(event) => {
        event.preventDefault();
        run(record);
      }}
    >
      <fieldset className="space-y-2.5">
        <legend className="mb-2.5 text-sm font-semibold">What did you find?</legend>
        {AUDIT_FLAGS.map((flag) => (
          <CheckField
            key={flag}
            label={FLAGS[flag].name}
            about={FLAGS[flag].about}
            checked={flags.includes(flag)}
            onChange={({ target }) =>
              setFlags(target.checked ? [...flags, flag] : flags.filter((one) => one !== flag))
            }
          />
        ))}
      </fieldset>
      <TextArea
        label="Note"
        about="Say where to see each fault. Whoever can read the paper can read this, and it cannot be changed or removed."
        rows={4}
        required={flags.length > 0}
        maxLength={MAX_AUDIT_NOTE_CHARS}
        value={note}
        onChange={setNote}
      />
      <div className="flex flex-wrap items-center gap-3">
        <Button type="submit" busy={busy}>
          {flags.length > 0 ? "Record the audit" : "Record that no fault was found"}
        </Button>
        <p role="status" className="text-sm text-muted">
          {saved && "Recorded."}
        </p>
      </div>
      <Failure message={error} />
    </form>
  );
}
