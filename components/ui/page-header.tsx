import type { ReactNode } from "react";
import { Link } from "./link";
import { PageMeta } from "./page-meta";

interface Props {
  title: string;
  /** For the browser’s tab, where several pages share a heading. */
  tabTitle?: string;
  /** For the preview of a link to the page. */
  description?: string | undefined;
  /** The pages above this one, outermost first. */
  trail?: { href: string; label: string }[];
  marks?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({
  title,
  tabTitle = title,
  description,
  trail = [],
  marks,
  actions,
  children,
}: Props) {
  return (
    <div>
      <PageMeta title={`${tabTitle} · Assay`} description={description} />
      {trail.length > 0 && (
        <nav aria-label="Breadcrumb" className="mb-1.5 flex flex-wrap gap-x-2 text-sm text-muted">
          {trail.map(({ href, label }) => (
            <span key={href} className="flex max-w-full gap-2 after:content-['/']">
              <Link href={href} className="quiet-link truncate">
                {label}
              </Link>
            </span>
          ))}
        </nav>
      )}
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
        <div className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1">
          <h1 className="min-w-0 font-serif text-[1.625rem]/8 font-semibold tracking-tight sm:text-4xl/11">
            {title}
          </h1>
          {marks}
        </div>
        {actions && (
          <div className={`flex flex-wrap gap-2 ${children ? "max-sm:order-1" : ""}`}>{actions}</div>
        )}
        {children && <div className="w-full space-y-2 text-muted *:max-w-4xl">{children}</div>}
      </div>
    </div>
  );
}
