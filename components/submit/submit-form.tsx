"use client";

import { useRef, useState } from "react";
import { counted, formatBytes } from "@/lib/contracts/amounts";
import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { ActionButton } from "../ui/action-button";
import { api, describeFailure } from "../ui/api";
import { DropZone } from "../ui/drop-zone";
import { Notice } from "../ui/notice";
import type { Archive } from "./archive";
import { CheckReport } from "./check-report";
import { OptionFields, type Choices } from "./option-fields";
import { readChoice } from "./read-choice";
import { SubmitGuide } from "./submit-guide";
import { useCheck, type Checked } from "./use-check";

type Choice = Archive | { refusal: string } | "packing" | null;

export function SubmitForm({ first, ...choices }: Choices & { first: SubmitOptions }) {
  const [options, setOptions] = useState(first);
  const [choice, setChoice] = useState<Choice>(null);
  const latest = useRef<Promise<Archive>>(null);
  const archive = choice !== null && choice !== "packing" && "blob" in choice ? choice : null;
  const checked = useCheck(archive, options);
  const outcome = choice !== null && choice !== "packing" && "refusal" in choice ? choice : checked;

  async function choose(reading: Promise<Archive>) {
    latest.current = reading;
    setChoice("packing");
    const read = await reading.catch((error) => ({ refusal: describeFailure(error) }));
    if (latest.current === reading) setChoice(read);
  }

  async function submit({ blob }: Archive, { idempotencyKey }: Checked) {
    const { id } = await api("POST /submissions", { archive: blob, query: options, idempotencyKey });
    return `/submissions/${id}`;
  }

  return (
    <SubmitGuide options={options}>
      <OptionFields
        {...choices}
        options={options}
        onChange={(change) => setOptions({ ...options, ...change })}
      />
      <DropZone
        label="Agent"
        prompt="Drop a folder, a zip or a tar.gz here"
        chosen={
          archive && {
            name: archive.name,
            about: `${formatBytes(archive.blob.size)} to send. Drop another to replace it.`,
          }
        }
        fileButton="Choose an archive"
        fileInput={{ accept: ".zip,.tgz,.gz,.tar" }}
        onPick={(picked) => void choose(readChoice(picked))}
      />
      {choice !== null && !outcome && (
        <Notice>{archive ? "Sending it to be checked…" : "Reading the files…"}</Notice>
      )}
      {outcome && "refusal" in outcome && (
        <Notice alarm title="This cannot be submitted">
          <p>{outcome.refusal}</p>
          <p className="text-muted">Nothing was stored. Choose the agent again to retry.</p>
        </Notice>
      )}
      {archive && outcome && "check" in outcome && (
        <CheckReport check={outcome.check} smoke={options.smoke}>
          <ActionButton tone="primary" action={() => submit(archive, outcome)}>
            Confirm and start {counted(outcome.check.runCount, "run")}
          </ActionButton>
        </CheckReport>
      )}
    </SubmitGuide>
  );
}
