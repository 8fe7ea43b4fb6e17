"use client";

import { useSearchParams } from "next/navigation";
import { counted, formatBytes } from "@/lib/contracts/amounts";
import type { FileSet } from "@/lib/contracts/api/run-files";
import { api } from "../../ui/api";
import { Empty } from "../../ui/notice";
import { FileTree, TREE_PAGE, type TreeItem } from "./file-tree";
import { FileViewer } from "./file-viewer";
import { Panes } from "./viewer";

export function FileBrowser({ run, of }: { run: string; of: FileSet }) {
  const selected = useSearchParams().get("path") || null;

  async function list(path: string, offset: number, signal: AbortSignal) {
    const query = { of, path, offset, limit: TREE_PAGE };
    const { items, nextOffset } = await api("GET /runs/{id}/files", { params: { id: run }, query, signal });
    return {
      nextOffset,
      items: items.map(({ name, ...item }): TreeItem =>
        item.kind === "folder"
          ? { name, open: false, note: counted(item.files, "file") }
          : { name, note: item.kind === "link" ? "link" : formatBytes(item.bytes) },
      ),
    };
  }

  return (
    <Panes tree={<FileTree list={list} selected={selected} empty="There are no files." />}>
      {selected ? (
        <FileViewer key={selected} run={run} of={of} path={selected} />
      ) : (
        <Empty>Choose a file to read it.</Empty>
      )}
    </Panes>
  );
}
