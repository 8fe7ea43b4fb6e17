"use client";

import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { formatBytes } from "@/lib/contracts/amounts";
import type { FileSet } from "@/lib/contracts/api/run-files";
import { api } from "../../ui/api";
import { Button } from "../../ui/button";
import { inertText } from "../../ui/inert-text";
import { useReply } from "../../ui/use-reply";
import { DownloadLink } from "../download-link";
import { Viewer } from "./viewer";

interface Props {
  run: string;
  of: FileSet;
  path: string;
}

type Part = "beginning" | "end";

export function FileViewer(props: Props) {
  const [part, setPart] = useState<Part>("beginning");
  return <Excerpt key={part} {...props} part={part} onPart={setPart} />;
}

function Excerpt({ run, of, path, part, onPart }: Props & { part: Part; onPart: (part: Part) => void }) {
  const { reply: file, trouble } = useReply((signal) =>
    api("GET /runs/{id}/files/text", { params: { id: run }, query: { of, path, part }, signal }),
  );
  if (!file) return <Viewer path={path} notices={[trouble ?? "Reading…"]} />;
  if (file.kind === "link")
    return <Viewer path={path} about="link" notices={[`It points to ${file.target}`]} />;

  const other = part === "end" ? "beginning" : "end";
  return (
    <Viewer
      path={path}
      about={`${formatBytes(file.bytes)}${file.executable ? ", executable" : ""}`}
      actions={
        <>
          {file.partial && (
            <Button small onClick={() => onPart(other)}>
              Show its {other}
            </Button>
          )}
          <DownloadLink run={run} part="files/download" query={{ of, path }}>
            Download
          </DownloadLink>
        </>
      }
      notices={[
        file.text === null && "It is not text. Download it to open it.",
        file.text === "" && "It is empty.",
        file.partial && `Only its ${part} is shown. Download it for the rest.`,
        file.guessedEncoding && "It is not UTF-8, so it was read as Windows-1252.",
      ]}
    >
      {file.text && <Lines text={file.text} numbered={part === "beginning"} />}
    </Viewer>
  );
}

const LINE_REM = 1.25;

const reveal = (line: HTMLElement | null) => line?.scrollIntoView({ block: "center", inline: "start" });

/** Two blocks of text, where an element for each line would make a long file slow. */
function Lines({ text, numbered }: { text: string; numbered: boolean }) {
  const lines = text.replace(/\n$/, "").split("\n");
  const cited = Number(useSearchParams().get("line"));
  return (
    <div className="relative flex w-max min-w-full">
      {numbered && Number.isInteger(cited) && cited >= 1 && cited <= lines.length && (
        <div
          ref={reveal}
          data-line={cited}
          className="pointer-events-none absolute inset-x-0 h-5 border-y border-accent/50 bg-accent/10"
          style={{ top: `${(cited - 1) * LINE_REM}rem` }}
        />
      )}
      {numbered && (
        <pre aria-hidden className="sticky left-0 bg-card pr-1 pl-3 text-right text-muted select-none">
          {lines.map((_, index) => index + 1).join("\n")}
        </pre>
      )}
      <pre className="px-3 [tab-size:4]">{inertText(text)}</pre>
    </div>
  );
}
