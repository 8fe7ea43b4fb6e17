"use client";

import { formatBytes } from "@/lib/contracts/amounts";
import type { Hunk, ListedFile } from "@/lib/contracts/api/run-files";
import { api } from "../../ui/api";
import { inertText } from "../../ui/inert-text";
import { Link } from "../../ui/link";
import { useReply } from "../../ui/use-reply";
import { Viewer } from "./viewer";

const describeSide = ({ kind, bytes, executable }: ListedFile) =>
  kind === "link" ? "link" : `${formatBytes(bytes)}${executable ? " (executable)" : ""}`;

export function DiffViewer({ run, path }: { run: string; path: string }) {
  const { reply: diff, trouble } = useReply((signal) =>
    api("GET /runs/{id}/changes/diff", { params: { id: run }, query: { path }, signal }),
  );
  if (!diff) return <Viewer path={path} notices={[trouble ?? "Comparing…"]} />;
  const sides = [diff.before, diff.after].filter((side) => side !== null);
  return (
    <Viewer
      path={path}
      about={`${diff.change}, ${sides.map(describeSide).join(" → ")}`}
      actions={
        diff.after && (
          <Link href={`/runs/${run}/files?${new URLSearchParams({ path })}`} className="button button-small">
            Open the file
          </Link>
        )
      }
      notices={diff.notices}
    >
      {diff.hunks.length > 0 && (
        <div className="w-max min-w-full [tab-size:4]">
          {diff.hunks.map((hunk, index) => (
            <HunkLines key={index} hunk={hunk} />
          ))}
        </div>
      )}
    </Viewer>
  );
}

function numbered({ oldStart, newStart, lines }: Hunk) {
  let [before, after] = [oldStart, newStart];
  return lines.map((line) => {
    const sign = line.charAt(0);
    return {
      sign,
      text: line.slice(1),
      before: " -".includes(sign) ? before++ : null,
      after: " +".includes(sign) ? after++ : null,
    };
  });
}

const LOOKS: Record<string, string> = { "+": "bg-accent/12", "-": "bg-alarm/12", "\\": "text-muted" };
const NUMBER = "w-[7ch] shrink-0 pr-2 text-right text-muted select-none";

function HunkLines({ hunk }: { hunk: Hunk }) {
  return (
    <div className="border-dashed border-edge/60 not-first:mt-2 not-first:border-t not-first:pt-2">
      {numbered(hunk).map(({ sign, text, before, after }, index) => (
        <div key={index} className={`flex ${LOOKS[sign] ?? ""}`}>
          <span aria-hidden className={`${NUMBER} max-sm:hidden`}>
            {before}
          </span>
          <span aria-hidden className={NUMBER}>
            {after}
          </span>
          <span className="w-[2ch] shrink-0 select-none">{sign}</span>
          <pre className="pr-3">{inertText(text)}</pre>
        </div>
      ))}
    </div>
  );
}
