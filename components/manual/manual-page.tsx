import { headingsOf } from "@/lib/contracts/manual";
import { PageHeader } from "../ui/page-header";
import { ManualText } from "./manual-text";

export function ManualPage({ name, markdown }: { name: string; markdown: string }) {
  const headings = headingsOf(markdown);
  const sections = headings.filter(({ depth }) => depth === 2);
  return (
    <div className="space-y-6">
      <PageHeader
        title={headings[0]?.text ?? name}
        trail={name ? [{ href: "/manual", label: "Manual" }] : []}
      />
      <div className="grid grid-cols-1 items-start gap-x-14 gap-y-6 lg:grid-cols-[minmax(0,52rem)_14rem] lg:justify-between">
        {sections.length > 1 && (
          <nav
            aria-label="On this page"
            className="text-sm max-lg:border-y max-lg:border-line max-lg:py-3 lg:sticky lg:top-6 lg:order-1"
          >
            <p className="text-xs font-medium text-muted">On this page</p>
            <ul className="gap-x-4 max-lg:columns-2">
              {sections.map(({ id, text }) => (
                <li key={id} className="break-inside-avoid">
                  <a href={`#${id}`} className="quiet-link block py-1">
                    {text}
                  </a>
                </li>
              ))}
            </ul>
          </nav>
        )}
        <ManualText name={name} markdown={markdown} headings={headings} />
      </div>
    </div>
  );
}
