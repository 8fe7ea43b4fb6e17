import type { ReactNode } from "react";
import { formatBytes, formatCount } from "@/lib/contracts/amounts";
import type { SubmitOptions } from "@/lib/contracts/api/submitting";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { cutoffSchema } from "@/lib/contracts/ledger";
import { TokenHint } from "../lab/token-hint";
import { ManualLink } from "../manual/manual-link";
import { Guide, Topic } from "../ui/guide";
import type { Kind } from "./draft";
import { ManifestSnippet, SubmitCommand } from "./snippets";

interface Props {
  options: SubmitOptions;
  kind?: Kind;
  /** The arguments that name the agent on a command line. */
  agent?: string[];
  children: ReactNode;
}

const WORKING = (
  <p>
    The task is in the file <code>$ASSAY_INSTRUCTION</code>. Work in <code>$ASSAY_WORKSPACE</code>, seed with{" "}
    <code>$ASSAY_SEED</code>, and end by <code>$ASSAY_DEADLINE</code>. The workspace is graded as you leave
    it.
  </p>
);

const CONTENTS = `${formatBytes(AGENT_LIMITS.maxBytes)} unpacked and ${formatCount(AGENT_LIMITS.maxFiles)} files. No path or link may lead outside the folder.`;

const TOPICS: Record<Kind, ReactNode> = {
  upload: (
    <>
      <Topic title="The smallest agent">
        <p>A folder with this file at its top, and whatever the command needs.</p>
        <ManifestSnippet />
        {WORKING}
      </Topic>
      <Topic title="Limits">
        <p>
          {formatBytes(AGENT_LIMITS.maxUploadBytes)} as sent, {CONTENTS} Its <code>.git</code> is left out.
        </p>
      </Topic>
    </>
  ),
  ready: (
    <Topic title="Your key and your bill">
      <p>
        The runner holds the key and makes each call for the agent. It allows only the model that you chose,
        and stops the agent before a call could pass the track’s budget. What the agent has done by then is
        graded.
      </p>
      <p>
        Prices are dollars for a million tokens, in and out. A maintainer can add a model that is missing.
      </p>
    </Topic>
  ),
  git: (
    <Topic title="What is fetched">
      <p>
        A runner fetches the commit, with no sign-in, submodules or LFS files, and takes the commands from its
        agent.toml. The model and the secrets are those that you choose here.
      </p>
      <ManifestSnippet />
      <p>The limits are {CONTENTS}</p>
    </Topic>
  ),
  image: (
    <Topic title="What the image needs">
      <p>
        Anyone must be able to pull it, and it must have <code>/bin/sh</code>. It runs read-only, without its
        entry point, and <code>/agent</code>, <code>/app</code> and <code>/tmp</code> are covered, so keep
        your files elsewhere.
      </p>
      {WORKING}
    </Topic>
  ),
};

/** The form, with what a first-time submitter needs beside it. */
export function SubmitGuide({ options, kind = "upload", agent, children }: Props) {
  const flags = [
    options.track && `--track ${options.track}`,
    options.embargoUntil ? `--embargo-until ${options.embargoUntil}` : options.private && "--private",
    cutoffSchema.safeParse(options.trainingCutoff).success && `--training-cutoff ${options.trainingCutoff}`,
    options.smoke && "--smoke",
    options.privateSource && "--private-source",
  ];
  return (
    <Guide form={children}>
      {TOPICS[kind]}
      <Topic title="The same from a terminal">
        <SubmitCommand
          agent={agent}
          benchmark={options.benchmark}
          flags={flags.filter((flag) => typeof flag === "string")}
        />
        <TokenHint lab={options.lab} />
      </Topic>
      <Topic title="In the manual">
        <p>
          <ManualLink page="agents">Submitting an agent</ManualLink> has the manifest and all that an agent
          gets. See also <ManualLink page="ready-agents">ready agents</ManualLink>,{" "}
          <ManualLink page="secrets">secrets</ManualLink> and{" "}
          <ManualLink page="cli">the command line</ManualLink>.
        </p>
      </Topic>
    </Guide>
  );
}
