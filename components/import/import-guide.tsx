import type { ReactNode } from "react";
import { formatCount } from "@/lib/contracts/amounts";
import { IMPORT_LIMITS } from "@/lib/contracts/import-limits";
import { TokenHint } from "../lab/token-hint";
import { ManualLink } from "../manual/manual-link";
import { Guide, Topic } from "../ui/guide";
import { Snippet } from "../ui/snippet";
import { NEW_BENCHMARK, slugIn, type ImportFields } from "./request";

const TABLE = `entry,task,run,score
My agent,first-task,1,0.62
My agent,first-task,2,0.58`;

/** The form, with what someone importing for the first time needs beside it. */
export function ImportGuide({ fields, children }: { fields: ImportFields; children: ReactNode }) {
  const command = [
    `assay import runs.csv --benchmark ${slugIn(fields) || "SLUG"}`,
    fields.benchmark === NEW_BENCHMARK && "--create",
    fields.track && `--track ${fields.track}`,
    fields.private && "--private",
  ];
  return (
    <Guide form={children}>
      <Topic title="What it reads">
        <p>
          A Harbor job’s folder, Inspect’s <code>.eval</code> and <code>.json</code> logs, METR’s runs, a
          folder of reviewed papers or of runs, or a table in CSV, TSV or JSON Lines:
        </p>
        <Snippet label="runs.csv">{TABLE}</Snippet>
        <p>
          A table may also have <code>subtask</code>, <code>metric</code>, <code>status</code>,{" "}
          <code>cost_usd</code> and <code>hours</code>. Give raw values: the board works out every total.
        </p>
      </Topic>
      <Topic title="What is sent">
        <p>
          The files are read in this browser. Only names and numbers leave it, so keys, prompts and
          transcripts stay with you. Of a reviewed paper, its text and its reviews are sent too, and are as
          public as their entry. One import holds up to {formatCount(IMPORT_LIMITS.runs)} runs, and a run that
          is there already is skipped.
        </p>
      </Topic>
      <Topic title="The same from a terminal">
        <Snippet label="Command line">{command.filter(Boolean).join(" ")}</Snippet>
        <TokenHint lab={fields.lab} />
      </Topic>
      <Topic title="In the manual">
        <p>
          <ManualLink page="importing">Importing results</ManualLink> has the rules, and{" "}
          <ManualLink page="formats">Results of other tools</ManualLink> says how each format is read.
        </p>
      </Topic>
    </Guide>
  );
}
