"use client";

import { useMemo, useState } from "react";
import { counted } from "@/lib/contracts/amounts";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { DropZone, type Picked } from "../ui/drop-zone";
import { CheckField, TextField } from "../ui/fields";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { BlankTableButton } from "./blank-table-button";
import { namePicked, readPicked, readReferences } from "./choice";
import { ImportGuide } from "./import-guide";
import { NewBenchmarkFields } from "./new-benchmark-fields";
import { ImportPreview } from "./preview";
import { bodyOf, NEW_BENCHMARK, slugIn, type ImportBody, type ImportFields } from "./request";
import { TargetFields, type TargetChoices } from "./target-fields";
import { useOutcome } from "./use-outcome";

const check = (body: ImportBody, signal: AbortSignal) => api("POST /imports/check", { body, signal });

export function ImportForm({ first, ...choices }: TargetChoices & { first: ImportFields }) {
  const [fields, setFields] = useState(first);
  const [picked, setPicked] = useState<Picked | null>(null);
  const [entry, setEntry] = useState("");
  const [metric, setMetric] = useState("");
  const [referenceFile, setReferenceFile] = useState<File | null>(null);
  const creating = fields.benchmark === NEW_BENCHMARK;

  const toRead = useMemo(() => picked && { picked, entry, metric }, [picked, entry, metric]);
  const read = useOutcome(toRead, readPicked);
  const references = useOutcome(referenceFile, readReferences);
  const body = useMemo(() => {
    const ready = slugIn(fields) !== "" && (!referenceFile || references?.value);
    return read?.value && ready ? bodyOf(fields, read.value.results, references?.value?.rows) : null;
  }, [fields, read, referenceFile, references]);
  const checked = useOutcome(body, check);
  const refusal = read?.refusal ?? references?.refusal ?? checked?.refusal;

  function onChange(change: Partial<ImportFields>) {
    if (change.benchmark !== undefined) setReferenceFile(null);
    setFields({ ...fields, ...change });
  }

  async function confirm(body: ImportBody) {
    const { benchmark, entries } = await api("POST /imports", { body });
    if (entries.length === 1) return `/entries/${entries[0]!.id}`;
    if (entries.some(({ visibility }) => visibility === "public")) return `/benchmarks/${benchmark.slug}`;
    // The page lists the private entries once it is shown afresh.
    setPicked(null);
  }

  function waitingFor(): string {
    if (!read) return "Reading the files…";
    if (slugIn(fields) !== "") return "Checking the results…";
    return creating ? "Name the new benchmark to see the preview." : "Choose a benchmark to see the preview.";
  }

  return (
    <ImportGuide fields={fields}>
      <TargetFields {...choices} fields={fields} onChange={onChange} />
      {creating && <NewBenchmarkFields fields={fields} onChange={onChange} onReferences={setReferenceFile} />}
      <DropZone
        label="Results"
        prompt="Drop a table, a job’s folder or logs here"
        chosen={picked && { name: namePicked(picked), about: "Drop others to replace these." }}
        fileButton="Choose files"
        fileInput={{ multiple: true }}
        onPick={setPicked}
      />
      {!creating && fields.benchmark !== "" && <BlankTableButton slug={fields.benchmark} />}
      <div className="flex flex-wrap gap-4">
        <TextField
          label="Entry’s name (optional)"
          required={false}
          placeholder="As in the files"
          maxLength={200}
          value={entry}
          onChange={({ target }) => setEntry(target.value)}
        />
        <TextField
          label="Reward or scorer (optional)"
          required={false}
          placeholder="The main one"
          value={metric}
          onChange={({ target }) => setMetric(target.value)}
        />
        <TextField
          label="Source (optional)"
          type="url"
          required={false}
          placeholder="https://…"
          value={fields.source}
          onChange={({ target }) => onChange({ source: target.value })}
        />
      </div>
      <CheckField
        label="Private"
        about="Keep the entries off the board until your lab publishes them. Its public rows still show how many other entries it has."
        checked={fields.private}
        onChange={({ target }) => onChange({ private: target.checked })}
      />
      {refusal ? (
        <Notice alarm title="This cannot be imported">
          <p>{refusal}</p>
          <p className="text-muted">Nothing was stored. If you correct a file, choose it again.</p>
        </Notice>
      ) : body && checked?.value ? (
        <ImportPreview
          report={checked.value}
          notices={[read?.value, references?.value, checked.value].flatMap((each) => each?.notices ?? [])}
        >
          {checked.value.runs.added > 0 ? (
            <ActionButton tone="primary" action={() => confirm(body)}>
              Confirm and import {counted(checked.value.runs.added, "run")}
            </ActionButton>
          ) : (
            <Link href={`/benchmarks/${body.benchmark}`} className="button">
              See the board
            </Link>
          )}
        </ImportPreview>
      ) : (
        picked && <Notice>{waitingFor()}</Notice>
      )}
    </ImportGuide>
  );
}
