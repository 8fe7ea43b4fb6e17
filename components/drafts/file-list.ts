import type { DraftView, FileEdit } from "@/lib/contracts/api/drafts";

interface ListedFile {
  path: string;
  /** Null for one that is not saved yet. */
  bytes: number | null;
  change: "new" | "edited" | "removed" | null;
}

const GROUPS = [
  { title: "The agent sees", holds: /^(instruction\.md$|environment\/)/ },
  { title: "The grader, hidden", holds: /^tests\// },
  { title: "The solution, hidden", holds: /^solution\// },
  { title: "Settings and other files", holds: /^/ },
];

export const isRemoval = (edit: FileEdit | undefined) =>
  edit !== undefined && "text" in edit && edit.text === null;

/** The saved files with what is unsaved laid over them, by who may see them. */
export function groupFiles(saved: DraftView["files"], edits: FileEdit[], search: string) {
  const files = new Map<string, ListedFile>(saved.map((file) => [file.path, { ...file, change: null }]));
  for (const edit of edits) {
    const bytes = files.get(edit.path)?.bytes ?? null;
    const change = isRemoval(edit) ? "removed" : bytes === null ? "new" : "edited";
    files.set(edit.path, { path: edit.path, bytes, change });
  }
  const depth = (path: string) => path.split("/").length;
  const shown = [...files.values()]
    .filter(({ path }) => path.toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => depth(a.path) - depth(b.path) || (a.path < b.path ? -1 : 1));
  return GROUPS.map((group) => ({
    title: group.title,
    files: shown.filter(({ path }) => GROUPS.find(({ holds }) => holds.test(path)) === group),
  })).filter(({ files }) => files.length > 0);
}

/** A browser's text box knows only line feeds. A file that ended every line the Windows way goes on doing so. */
export const withLineEndsOf = (saved: string, typed: string) =>
  saved.includes("\r\n") && !/(^|[^\r])\n/.test(saved) ? typed.replace(/\r?\n/g, "\r\n") : typed;
