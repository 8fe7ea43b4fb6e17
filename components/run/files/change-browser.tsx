"use client";

import { useSearchParams } from "next/navigation";
import { formatCount } from "@/lib/contracts/amounts";
import type { FileChangeKind, ChangesView } from "@/lib/contracts/api/run-files";
import { api } from "../../ui/api";
import { Empty, Notice } from "../../ui/notice";
import { useReply } from "../../ui/use-reply";
import { DownloadLink } from "../download-link";
import { DiffViewer } from "./diff-viewer";
import { FileTree, TREE_PAGE, type TreeItem } from "./file-tree";
import { Panes } from "./viewer";

const KINDS = ["modified", "added", "removed"] as const;
/** Where there are no more changes than this, every folder starts open. */
const FEW = 30;

const totalOf = (counts: Record<FileChangeKind, number>) =>
  KINDS.reduce((sum, kind) => sum + counts[kind], 0);

export function ChangeBrowser({ run }: { run: string }) {
  const chosen = useSearchParams().get("path") || null;
  const read = (path: string, offset: number, signal: AbortSignal) =>
    api("GET /runs/{id}/changes", { params: { id: run }, query: { path, offset, limit: TREE_PAGE }, signal });
  const { reply: root, trouble } = useReply((signal) => read("", 0, signal));
  if (!root)
    return <Empty>{trouble ?? "Comparing… A large workspace can take a minute the first time."}</Empty>;

  const notice = root.notice && <Notice>{root.notice}</Notice>;
  if (totalOf(root) === 0) return <Empty>Every file is as it was at the start.</Empty>;

  const selected = chosen ?? root.items.find(({ kind }) => kind === "file")?.name ?? null;
  const describe = (item: ChangesView["items"][number]): TreeItem =>
    item.kind === "file"
      ? { name: item.name, note: item.change }
      : { name: item.name, open: totalOf(root) <= FEW, note: `${formatCount(totalOf(item))} changed` };
  const list = async (path: string, offset: number, signal: AbortSignal) => {
    const { items, nextOffset } = path === "" && offset === 0 ? root : await read(path, offset, signal);
    return { items: items.map(describe), nextOffset };
  };

  return (
    <>
      {notice}
      <div className="flex flex-wrap items-center justify-between gap-2 text-sm">
        <p>{KINDS.map((kind) => `${formatCount(root[kind])} ${kind}`).join(", ")}</p>
        <DownloadLink run={run} part="changes/patch">
          Download the patch
        </DownloadLink>
      </div>
      <Panes tree={<FileTree list={list} selected={selected} empty="Nothing changed." />}>
        {selected ? (
          <DiffViewer key={selected} run={run} path={selected} />
        ) : (
          <Empty>Choose a file to see what changed.</Empty>
        )}
      </Panes>
    </>
  );
}
