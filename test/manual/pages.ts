import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { ROOT } from "../support/portal";

export const read = (file) => readFileSync(path.join(ROOT, file), "utf8");

export const filesIn = (folder, pattern) =>
  readdirSync(path.join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => pattern.test(file))
    .map((file) => `${folder}/${file}`)
    .sort();

/** A block is run, unless a comment above it says `not run: REASON` or `run by: TEST FILE`. */
const BLOCK =
  /^(?: *<!-- (?<mark>not run|run by): (?<reason>.+) -->\n+)? *```(?<language>\w*)\n(?<script>[^]*?)^ *```$/gm;

function pageOf(file) {
  const text = read(file);
  const blocks = [...text.matchAll(BLOCK)].map(({ groups }) => ({ ...groups }));
  const isShell = (block) => ["sh", "bash", "shell", "console"].includes(block.language);
  const prose = text.replace(BLOCK, "");
  return {
    file,
    text,
    prose,
    shell: blocks.filter(isShell),
    otherBlocks: blocks.filter((block) => !isShell(block)),
    spans: [...prose.matchAll(/`([^`]+)`/g)].map(([, span]) => span.replaceAll("\n", " ")),
  };
}

export const PAGES = ["README.md", ...filesIn("docs", /\.md$/)].map(pageOf);
export const DEVELOPERS_PAGE = pageOf("AGENTS.md");
