import type { PaperView } from "@/lib/contracts/api/papers";
import { DownloadLink } from "../run/download-link";
import { inertText } from "../ui/inert-text";
import { Empty, Notice } from "../ui/notice";
import { Section } from "../ui/section";
import { PaperText } from "./paper-text";

const FORMATS = { latex: "Its LaTeX source.", markdown: "From its Markdown.", text: "As plain text." };

export function Manuscript({ view, paper }: { view: PaperView; paper: NonNullable<PaperView["paper"]> }) {
  const { run, numbers } = view;
  const { text, format, pdf, notices } = paper;
  return (
    <div className="min-w-0 lg:sticky lg:top-4">
      <Section title="Paper" about={text !== null && `Written by the agent. ${FORMATS[format]}`}>
        {notices.length > 0 && (
          <Notice>
            {notices.map((notice, at) => (
              <p key={at}>{inertText(notice)}</p>
            ))}
          </Notice>
        )}
        {text === null ? (
          <Empty>The import had the paper’s reviews, and not its text.</Empty>
        ) : (
          <div
            role="group"
            aria-label="The paper’s text"
            tabIndex={0}
            className="card relative max-h-[70svh] overflow-y-auto lg:max-h-[calc(100svh-9rem)]"
          >
            <PaperText text={text} format={format} lines={numbers?.numbers.map(({ line }) => line) ?? []} />
          </div>
        )}
        {run.id !== null && pdf !== null && (
          <DownloadLink run={run.id} part="files/download" query={{ path: pdf }}>
            Download the PDF
          </DownloadLink>
        )}
      </Section>
    </div>
  );
}
