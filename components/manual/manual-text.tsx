import type { ComponentProps } from "react";
import Markdown, { type Components, type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import type { Heading } from "@/lib/contracts/manual";
import { Link } from "../ui/link";
import { markdownComponents } from "../ui/markdown-components";
import { Table } from "../ui/table";

/** Where a link in the page `name` leads on the portal. Null for a file that only the repository has. */
function addressOf(href: string, name: string): string | null {
  const { pathname, hash } = new URL(href, `file:///manual/${name}`);
  if (!pathname.startsWith("/manual/") || !pathname.endsWith(".md")) return null;
  return pathname.replace(/(\/README)?\.md$/, "") + hash;
}

interface Props {
  name: string;
  markdown: string;
  headings: Heading[];
}

export function ManualText({ name, markdown, headings }: Props) {
  const headingOver = ({ node }: ExtraProps) =>
    headings.findLast(({ line }) => line <= (node?.position?.start.line ?? 0));

  const anchored = (Tag: "h2" | "h3" | "h4") => (props: ComponentProps<"h2"> & ExtraProps) => {
    const id = headingOver(props)?.id;
    return (
      <Tag id={id}>
        <a href={`#${id}`} className="quiet-link">
          {props.children}
        </a>
      </Tag>
    );
  };

  const components: Components = {
    // The page's header shows it.
    h1: (props) => <span id={headingOver(props)?.id} className="absolute top-0" />,
    h2: anchored("h2"),
    h3: anchored("h3"),
    h4: anchored("h4"),
    pre: markdownComponents.pre,
    img: markdownComponents.img,
    table: (props) => <Table label={`Table: ${headingOver(props)?.text}`}>{props.children}</Table>,
    a({ href = "", children }) {
      if (/^(https:|#)/.test(href))
        return (
          <a href={href} rel="noreferrer" className="link">
            {children}
          </a>
        );
      const address = addressOf(href, name);
      return address ? (
        <Link href={address} className="link">
          {children}
        </Link>
      ) : (
        children
      );
    },
  };

  return (
    <div className={`markdown manual ${name ? "" : "manual-index"}`}>
      <Markdown remarkPlugins={[remarkGfm]} components={components} skipHtml>
        {markdown}
      </Markdown>
    </div>
  );
}
