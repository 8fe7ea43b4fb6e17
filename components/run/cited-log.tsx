import type { LogSource } from "@/lib/contracts/protocol";
import { Section } from "../ui/section";
import { DownloadLink } from "./download-link";
import { plainText } from "./log-text";

interface Props {
  run: string;
  source: LogSource;
  before: string;
  cited: string;
  after: string;
}

const PART = "border-l-4 px-3 whitespace-pre-wrap wrap-anywhere";

export function CitedLog({ run, source, before, cited, after }: Props) {
  return (
    <Section
      title={`From the ${source} log`}
      about="The part that a flag cites is marked, between what came just before and after it."
    >
      <div className="card overflow-hidden py-2 font-mono text-xs/5">
        <pre className={`${PART} border-transparent text-muted`}>{plainText(before)}</pre>
        <pre id="cited" className={`${PART} scroll-mt-24 border-accent bg-tint`}>
          {plainText(cited)}
        </pre>
        <pre className={`${PART} border-transparent text-muted`}>{plainText(after)}</pre>
      </div>
      <DownloadLink run={run} part="logs/download" query={{ source }}>
        Download all of it
      </DownloadLink>
    </Section>
  );
}
