import type { ReactNode } from "react";
import { formatBytes, formatCount } from "@/lib/contracts/amounts";
import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { Guide, Topic } from "../ui/guide";
import { ManifestSnippet, SubmitCommand } from "./snippets";

/** The form, with what a first-time submitter needs beside it. */
export function SubmitGuide({ options, children }: { options: SubmitOptions; children: ReactNode }) {
  const flags = [
    options.track && `--track ${options.track}`,
    options.private && "--private",
    options.smoke && "--smoke",
  ];
  return (
    <Guide form={children}>
      <Topic title="The smallest agent">
        <p>A folder with this file at its top, and whatever the command needs.</p>
        <ManifestSnippet />
        <p>
          The task is in the file <code>$ASSAY_INSTRUCTION</code>. Work in <code>$ASSAY_WORKSPACE</code>, seed
          with <code>$ASSAY_SEED</code>, and end by <code>$ASSAY_DEADLINE</code>. The workspace is graded as
          you leave it.
        </p>
      </Topic>
      <Topic title="Limits">
        <p>
          {formatBytes(AGENT_LIMITS.maxUploadBytes)} as sent, {formatBytes(AGENT_LIMITS.maxBytes)} unpacked
          and {formatCount(AGENT_LIMITS.maxFiles)} files. No path or link may lead outside the folder. Its{" "}
          <code>.git</code> is left out.
        </p>
      </Topic>
      <Topic title="The same from a terminal">
        <SubmitCommand
          benchmark={options.benchmark}
          flags={flags.filter((flag) => typeof flag === "string")}
        />
        <p>It needs an API token, which your lab’s page gives.</p>
      </Topic>
    </Guide>
  );
}
