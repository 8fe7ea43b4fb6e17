"use client";

import { useId, useState } from "react";
import { counted, formatBytes } from "@/lib/contracts/amounts";
import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { Button } from "../ui/button";
import { DropZone } from "../ui/drop-zone";
import { CheckField } from "../ui/fields";
import { Empty, Notice } from "../ui/notice";
import { CheckReport } from "./check-report";
import type { Choices } from "./choices";
import { argumentsOf, NEW_KEY, referenceInForm, settle, type AgentForm } from "./draft";
import { KindPicker } from "./kind-picker";
import { ModelFields } from "./model-fields";
import { OptionFields } from "./option-fields";
import { ReadyFields } from "./ready-fields";
import { SecretFields, SourceFields } from "./source-fields";
import { StepHeading } from "./step-heading";
import { SubmitGuide } from "./submit-guide";
import { useCheck, type CheckedAgent } from "./use-check";
import { useUpload } from "./use-upload";

async function submit({ request, idempotencyKey }: CheckedAgent) {
  const { id } = await api("POST /submissions", { ...request, idempotencyKey });
  return `/submissions/${id}`;
}

export function SubmitForm({ first, ...choices }: Choices & { first: SubmitOptions }) {
  const [chosen, setChosen] = useState(first);
  const [typed, setTyped] = useState<AgentForm>({ kind: "upload" });
  const [upload, pick] = useUpload();
  // An address is checked on request, as each check counts against a limit. Typing takes the request back.
  const [asking, setAsking] = useState({ asked: false, round: 0 });
  const sourceForm = useId();

  const lab = choices.labs.find(({ slug }) => slug === chosen.lab);
  const draft = settle(typed, choices, lab);
  const { kind } = draft;
  const named = kind === "git" || kind === "image";
  const tracks = choices.benchmarks.find(({ slug }) => slug === chosen.benchmark)?.tracks ?? [];
  const track = chosen.track ?? tracks.find(({ hasBudget }) => draft.model && hasBudget)?.slug;
  const options = {
    ...chosen,
    track,
    privateSource: named && chosen.privateSource,
    ...(chosen.smoke && { embargoUntil: undefined, trainingCutoff: undefined }),
  };

  const body = named && !asking.asked ? null : referenceInForm(draft);
  const archive = kind === "upload" ? upload.archive : undefined;
  const agent = archive ? { archive: archive.blob } : body && { body };
  const checked = useCheck(agent, options, asking.round);
  const outcome = kind === "upload" && upload.refusal ? { refusal: upload.refusal } : checked;
  const passed = outcome && "check" in outcome ? outcome : undefined;
  // The portal chooses an upload's track by its manifest.
  const checkedTrack = passed?.check.track.slug;
  const awaitsKey = kind !== "upload" && draft.key === NEW_KEY;

  const change = (change: Partial<AgentForm>) => setTyped((typed) => ({ ...typed, ...change }));
  const checkAgain = () => setAsking({ asked: true, round: asking.round + 1 });
  function retype(edit: Partial<AgentForm>) {
    change(edit);
    setAsking({ ...asking, asked: false });
  }

  const refusal = outcome && "refusal" in outcome && (
    <Notice alarm title="This cannot be submitted">
      <p className="wrap-anywhere">{outcome.refusal}</p>
      <p className="text-muted">
        Nothing was {kind === "upload" ? "stored. Choose the agent again to retry." : "submitted."}
      </p>
      {kind !== "upload" && (
        <Button small onClick={checkAgain}>
          Check again
        </Button>
      )}
    </Notice>
  );

  return (
    <SubmitGuide options={options} kind={kind} agent={argumentsOf(draft)}>
      <StepHeading number={1}>Choose the agent</StepHeading>
      <KindPicker kind={kind} onChange={(kind) => retype({ kind })} />
      {kind === "upload" && (
        <DropZone
          label="Agent"
          prompt="Drop a folder, a zip or a tar.gz here"
          chosen={
            archive
              ? {
                  name: archive.name,
                  about: passed
                    ? "Passed. Confirm in step 3, or drop another."
                    : `${formatBytes(archive.blob.size)} to send. Drop another to replace it.`,
                }
              : null
          }
          fileButton="Choose an archive"
          fileInput={{ accept: ".zip,.tgz,.gz,.tar" }}
          onPick={pick}
        />
      )}
      {kind === "upload" && (upload.packing ? <Notice>Reading the files…</Notice> : refusal)}
      {kind === "ready" && (
        <ReadyFields agents={choices.ready} chosen={draft.ready} onChange={(ready) => change({ ready })} />
      )}
      {named && (
        <form
          id={sourceForm}
          className="space-y-4"
          onSubmit={(event) => {
            event.preventDefault();
            checkAgain();
          }}
        >
          <SourceFields draft={draft} onChange={retype} />
          {choices.maintainer && (
            <CheckField
              label="Allow a private source"
              about="Runners may fetch this agent from their own network. Only maintainers can allow it."
              checked={chosen.privateSource}
              onChange={({ target }) => setChosen({ ...chosen, privateSource: target.checked })}
            />
          )}
        </form>
      )}
      {kind !== "upload" && lab && <ModelFields draft={draft} lab={lab} onChange={change} />}
      {named && lab && <SecretFields draft={draft} stored={lab.secrets} onChange={change} />}
      <StepHeading number={2}>Say where it runs, and who sees it</StepHeading>
      <OptionFields
        {...choices}
        options={{ ...options, track: track ?? checkedTrack }}
        onChange={(change) => setChosen({ ...chosen, ...change })}
      />
      <StepHeading number={3}>Confirm</StepHeading>
      {awaitsKey && <Empty>Store your key in step 1, to see what will run.</Empty>}
      {!named && !awaitsKey && (!agent || (kind === "upload" && refusal)) && (
        <Empty>What will run is shown here first. Nothing starts until you confirm it.</Empty>
      )}
      {named && !agent && !awaitsKey && (
        <Button type="submit" form={sourceForm} tone="primary">
          Check it
        </Button>
      )}
      {agent && !outcome && <Notice>Sending it to be checked…</Notice>}
      {kind !== "upload" && refusal}
      {passed && (
        <CheckReport check={passed.check} smoke={options.smoke} uploaded={kind === "upload"}>
          <ActionButton tone="primary" action={() => submit(passed)}>
            Confirm and start {counted(passed.check.runCount, "run")}
          </ActionButton>
        </CheckReport>
      )}
    </SubmitGuide>
  );
}
