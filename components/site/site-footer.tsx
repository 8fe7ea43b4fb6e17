import { Link } from "../ui/link";

export function SiteFooter() {
  return (
    <footer className="border-t border-line text-[0.8125rem] text-muted">
      <div className="page-width flex flex-wrap gap-x-6 gap-y-1 py-5">
        <p className="mr-auto">Every figure is computed from stored results, or credited to its source.</p>
        <Link href="/method" className="link">
          Method
        </Link>
        <Link href="/manual" className="link">
          Manual
        </Link>
        <Link href="/import" className="link">
          Import results
        </Link>
        <a href="/api/v1/openapi.json" className="link">
          API description
        </a>
      </div>
    </footer>
  );
}
