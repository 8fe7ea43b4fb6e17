import path from "node:path";
import { z } from "zod";
import { formatBytes } from "@/lib/contracts/amounts";
import type { AgentFolder, FolderChild } from "../../files/folder-view";
import { WORKSPACE } from "../../sandboxes/sandbox";

/** docs/graders/review.md states each of these. */
export const LOOKS_A_STEP = 4;
const MAX_LISTED = 200;
const MAX_READ_BYTES = 8 * 1024 * 1024;
const LINES_A_READ = 400;
const MAX_HITS = 40;
const MAX_SEARCHED = { entries: 20_000, bytes: 64 * 1024 * 1024 };

/** Other people's code would crowd out the agent's. A reviewer may still name such a folder. */
const INSTALLED = /^(?:\..+|node_modules|site-packages|__pycache__|venv)$/;
const isOwn = ({ name }: FolderChild) => !INSTALLED.test(path.posix.basename(name));

const pathSchema = z.string().max(300);

export const lookSchema = z.discriminatedUnion("tool", [
  z.object({ tool: z.literal("list"), path: pathSchema }),
  z.object({ tool: z.literal("read"), path: pathSchema, from_line: z.int().positive().optional() }),
  z.object({ tool: z.literal("search"), text: z.string().min(1).max(200), path: pathSchema.optional() }),
]);
export type Look = z.infer<typeof lookSchema>;

/** All that a reviewer can do to a workspace. `file` is set if one was read. */
export async function look(view: AgentFolder, asked: Look): Promise<{ text: string; file?: string }> {
  const name = asked.path ?? "";
  const item = await view.find(name.startsWith(`${WORKSPACE}/`) ? name.slice(WORKSPACE.length) : name);
  if (!item) return { text: "The workspace has no such file or folder." };
  if (asked.tool === "search") return { text: await search(view, item, asked.text) };
  if (item.isFolder) return { text: await list(view, item) };
  if (asked.tool === "list") return { text: describe(item) };

  const text = await view.readText(item.name, MAX_READ_BYTES);
  if (text === null) return { text: `${describe(item)} is not a text file.` };
  const lines = text.replace(/\n$/, "").split("\n");
  const from = asked.from_line ?? 1;
  const shown = lines.slice(from - 1, from - 1 + LINES_A_READ).map((line, at) => `${from + at}: ${line}`);
  const extent = item.bytes > MAX_READ_BYTES ? `, in the first ${formatBytes(MAX_READ_BYTES)}` : "";
  return { text: [`Lines in all: ${lines.length}${extent}`, ...shown].join("\n"), file: item.name };
}

const describe = ({ name, isFolder, bytes }: FolderChild) =>
  isFolder ? `${name}/` : `${name} (${formatBytes(bytes)})`;

async function list(view: AgentFolder, folder: FolderChild): Promise<string> {
  const lines = [];
  for await (const item of view.walk(folder, isOwn)) {
    if (lines.length === MAX_LISTED) return [...lines, "There is more. List a folder to see it."].join("\n");
    lines.push(describe(item));
  }
  return lines.join("\n") || "The folder is empty.";
}

async function search(view: AgentFolder, from: FolderChild, wanted: string): Promise<string> {
  const needle = wanted.toLowerCase();
  const hits: string[] = [];
  const left = { ...MAX_SEARCHED };
  for await (const item of from.isFolder ? view.walk(from, isOwn) : [from]) {
    if (hits.length === MAX_HITS || --left.entries < 0 || left.bytes <= 0)
      return [...hits, "The search stopped here, at its limit. Narrow it to a folder."].join("\n");
    if (item.isFolder) continue;
    left.bytes -= Math.min(item.bytes, MAX_READ_BYTES);
    const lines = (await view.readText(item.name, MAX_READ_BYTES))?.split("\n") ?? [];
    for (const [index, line] of lines.entries()) {
      const at = hits.length < MAX_HITS ? line.toLowerCase().indexOf(needle) : -1;
      if (at >= 0)
        hits.push(`${item.name}:${index + 1}: ${line.slice(Math.max(0, at - 100), at + 200).trim()}`);
    }
  }
  if (hits.length === MAX_HITS) hits.push("There may be more.");
  return hits.join("\n") || "Nothing was found.";
}
