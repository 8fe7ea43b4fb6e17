import path from "node:path";
import type { AgentFolder, FolderChild } from "../../files/folder-view";

const MAX_ENTRIES = 50_000;
const MAX_FILES = 5000;

const RECORDS = /\.(?:jsonl?|ndjson|csv|tsv|log|txt|out|err|ya?ml|dat)$|^std(?:out|err)$/i;
/** What an author writes, rather than a program. A copy of the paper's text would bear out all its numbers. */
const PROSE =
  /^(?:paper|draft|manuscript|abstract|plan|idea|proposal|notes?|readme|licen[cs]e|requirements|package(?:-lock)?)\.|review/i;
const OTHERS = /^(?:\..*|node_modules|site-packages|venv|__pycache__)$/;
const LIKELY = /result|metric|summar|eval|score/i;
const INPUTS = /(?:^|\/)data(?:sets?)?\//i;

const stemOf = (name: string) => name.slice(0, name.length - path.posix.extname(name).length);
const rankOf = ({ name }: FolderChild) => (LIKELY.test(name) ? 0 : INPUTS.test(name) ? 2 : 1);

/** A workspace's logs and result files, the likeliest and smallest first. */
export async function listEvidence(view: AgentFolder, paperFiles: readonly string[], signal: AbortSignal) {
  // LaTeX leaves a paper.log and a paper.out.
  const stems = new Set(paperFiles.map(stemOf));
  const root = await view.find(".");
  const files: FolderChild[] = [];
  let seen = 0;
  for await (const item of root
    ? view.walk(root, ({ name }) => !OTHERS.test(path.posix.basename(name)))
    : []) {
    signal.throwIfAborted();
    if (++seen > MAX_ENTRIES) break;
    const name = path.posix.basename(item.name);
    const isRecord = !item.isFolder && item.bytes > 0 && RECORDS.test(name) && !PROSE.test(name);
    if (isRecord && !stems.has(stemOf(item.name))) files.push(item);
  }
  files.sort((a, b) => rankOf(a) - rankOf(b) || a.bytes - b.bytes);
  return { files: files.slice(0, MAX_FILES), complete: seen <= MAX_ENTRIES && files.length <= MAX_FILES };
}
