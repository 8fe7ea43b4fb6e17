import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { markdownComponents } from "../ui/markdown-components";
import { Table } from "../ui/table";

const components: Components = {
  ...markdownComponents,
  table: ({ children }) => <Table label="Table in the instruction">{children}</Table>,
};

/** Raw HTML in it is shown as text. */
export function Instruction({ markdown }: { markdown: string }) {
  return (
    <div className="markdown card p-4 sm:p-6">
      <Markdown remarkPlugins={[remarkGfm]} components={components}>
        {markdown}
      </Markdown>
    </div>
  );
}
