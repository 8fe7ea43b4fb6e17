import { useState } from "react";
import { counted } from "@/lib/contracts/amounts";
import type { LeafView, RunRubric, ShownFile } from "@/lib/contracts/api/run-rubrics";
import { TERMS } from "../board/glossary";
import { api } from "../ui/api";
import { Badge } from "../ui/badge";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { usePoll } from "../ui/use-poll";
import { GradeMark } from "./grade-mark";
import { Overrides } from "./overrides";
import { PROBLEMS } from "./wording";

const AGAIN_MS = 1000;

export function LeafVerdict({ run, path, rubric }: { run: string; path: string; rubric: RunRubric }) {
  const { revision, canOverride } = rubric;
  const [read, setRead] = useState<(LeafView & { revision: string }) | null>(null);
  const trouble = usePoll(read?.revision !== revision, async (signal) => {
    setRead({
      ...(await api("GET /runs/{id}/rubric/leaves/{path}", { params: { id: run, path }, signal })),
      revision,
    });
    return AGAIN_MS;
  });
  if (!read)
    return (
      <p role="status" className="text-muted">
        {trouble ?? "Reading…"}
      </p>
    );

  const { verdict, overrides } = read;
  return (
    <>
      <div>
        {verdict ? <Verdict run={run} {...verdict} /> : <p className="text-muted">It has not been judged.</p>}
      </div>
      {(canOverride || overrides.length > 0) && <Overrides {...{ run, path, overrides, canOverride }} />}
    </>
  );
}

function Verdict({
  run,
  grade,
  problem,
  reason,
  judge,
  evidence,
  files,
}: NonNullable<LeafView["verdict"]> & { run: string }) {
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <h4 className="font-semibold">{judge ? "The judge’s verdict" : "Decided by a rule"}</h4>
        {judge && grade !== null && <Badge means={TERMS.judged}>a model’s judgment</Badge>}
        <span className="ml-auto">
          <GradeMark grade={grade} />
        </span>
      </div>
      {problem && <p>{PROBLEMS[problem]} That does not count as a failure.</p>}
      {reason && <p className="whitespace-pre-wrap wrap-anywhere">{inertText(reason)}</p>}
      {evidence?.map(({ file, line, quote }, at) => (
        <figure key={at} className="overflow-hidden rounded-md border border-line">
          <figcaption className="bg-well px-3 py-1.5 text-xs">
            <FileLink run={run} file={file} line={line} />
            {line !== null && <span className="text-muted">, line {line}</span>}
          </figcaption>
          <pre className="px-3 py-2 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere">
            {inertText(quote)}
          </pre>
        </figure>
      ))}
      {judge && grade !== null && evidence?.length === 0 && (
        <p className="text-muted">It quoted nothing that could be found in the files.</p>
      )}
      {files && files.length > 0 && (
        <details>
          <summary className="text-muted">It was shown {counted(files.length, "file")}</summary>
          <ul className="mt-2 space-y-2 text-xs">
            {files.map((file) => (
              <li key={file.name}>
                <FileLink run={run} file={file} />
              </li>
            ))}
          </ul>
        </details>
      )}
      {judge && (
        <p className="text-xs text-muted wrap-anywhere">
          {judge.model}, with the prompt <code title={judge.prompt}>{judge.prompt.slice(0, 8)}</code>.
          {reason !== null && !evidence && " Only the run’s lab can read what it quoted."}
        </p>
      )}
    </>
  );
}

function FileLink({ run, file, line }: { run: string; file: ShownFile; line?: number | null }) {
  const { name, of, path } = file;
  return (
    <Link
      href={`/runs/${run}/files?${new URLSearchParams({ of, path, ...(line && { line: String(line) }) })}`}
      className="link font-mono wrap-anywhere"
    >
      {inertText(name)}
    </Link>
  );
}
