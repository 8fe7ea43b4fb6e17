import { useEffect } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { markdownComponents } from "../ui/markdown-components";
import { Table } from "../ui/table";
import { lineAnchors } from "./line-anchors";

const components: Components = {
  ...markdownComponents,
  table: ({ children }) => <Table label="Table in the paper">{children}</Table>,
};

/** Raw HTML in it is shown as text, and no image is fetched. */
export default function RenderedMarkdown({ text, lines }: { text: string; lines: number[] }) {
  // The line that the address names was in the source, which this has just replaced.
  useEffect(() => document.getElementById(location.hash.slice(1))?.scrollIntoView(), []);
  return (
    <div className="markdown paper-markdown p-4 sm:p-6">
      <Markdown remarkPlugins={[remarkGfm]} rehypePlugins={[lineAnchors(lines)]} components={components}>
        {text}
      </Markdown>
    </div>
  );
}
