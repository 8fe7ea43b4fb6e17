import type { ReactNode } from "react";
import { describeAgent } from "@/lib/client/describe-agent";
import { describeStanding } from "@/lib/client/describe-standing";
import { counted, formatBytes } from "@/lib/contracts/amounts";
import type { SubmissionCheck } from "@/lib/contracts/api/submitting";
import { TERMS } from "../board/glossary";
import { trackInWords } from "../board/track-limits";
import { Fact, Facts } from "../ui/facts";
import { Notice } from "../ui/notice";
import { Term } from "../ui/term";

interface Props {
  check: SubmissionCheck;
  smoke: boolean;
  uploaded: boolean;
  children: ReactNode;
}

export function CheckReport({ check, smoke, uploaded, children }: Props) {
  const { manifest, files, fileCount } = check;
  const audience =
    smoke || check.visibility === "private"
      ? "Only your lab and the maintainers"
      : "Everyone, on the board. Logs and code stay with your lab";
  return (
    <section aria-label="Check" className="card space-y-4 p-4 sm:p-5">
      <h2 className="font-semibold">
        <span aria-hidden className="mr-1.5 text-accent">
          ✓
        </span>
        {manifest.name} is ready to {manifest.source || manifest.image ? "be fetched and run" : "run"}
      </h2>
      <Facts>
        {manifest.description && <Fact name="About">{manifest.description}</Fact>}
        {describeAgent(check).map(({ name, lines, exact }) => (
          <Fact key={name} name={name}>
            {lines.map((line) => (
              <p key={line} className="wrap-anywhere">
                {exact ? <code className="whitespace-pre-wrap">{line}</code> : line}
              </p>
            ))}
          </Fact>
        ))}
        {uploaded && (
          <Fact name="Files">
            <details>
              <summary>
                {counted(fileCount, "file")}, {formatBytes(check.bytes)}
              </summary>
              <ul className="mt-1 font-mono text-xs/5">
                {files.map(({ path, bytes }) => (
                  <li key={path} className="flex justify-between gap-4">
                    <span className="min-w-0">{path}</span>
                    <span className="shrink-0 text-muted">{formatBytes(bytes)}</span>
                  </li>
                ))}
                {fileCount > files.length && (
                  <li className="text-muted">and {counted(fileCount - files.length, "other")}</li>
                )}
              </ul>
            </details>
          </Fact>
        )}
        <Fact name={<Term means={TERMS.agentHash}>Hash</Term>}>
          <code>{check.agentHash}</code>
        </Fact>
        <Fact name="Runs">
          {counted(check.runCount, "run")} on {check.benchmark.name}, for {check.lab.name}
        </Fact>
        <Fact name={<Term means={TERMS.track}>Track</Term>}>{trackInWords(check.track)}</Fact>
        <Fact name="Seen by">{audience}</Fact>
        {(smoke ? [] : describeStanding(check)).map(({ name, text }) => (
          <Fact key={name} name={name}>
            {text}
          </Fact>
        ))}
      </Facts>
      {check.notices.length > 0 && (
        <Notice>
          {check.notices.map((notice) => (
            <p key={notice}>{notice}</p>
          ))}
        </Notice>
      )}
      {children}
    </section>
  );
}
