import { Link } from "../ui/link";
import { AccountLinks } from "./account-links";

export function SiteHeader() {
  return (
    <header className="border-b border-line">
      <a href="#content" className="button fixed top-2 left-2 z-10 not-focus:sr-only">
        Skip to the content
      </a>
      <nav aria-label="Site" className="page-width flex h-13 items-center gap-4 text-sm sm:gap-6">
        <Link href="/" className="mr-auto flex items-center gap-2 text-base font-semibold tracking-tight">
          <svg aria-hidden viewBox="0 0 26 16" className="h-4 fill-accent stroke-accent">
            <path d="M2 3v10M24 3v10M2 8h22" strokeWidth="2" strokeLinecap="round" />
            <circle cx="15" cy="8" r="3.5" />
          </svg>
          Assay
        </Link>
        <Link href="/#benchmarks" className="quiet-link py-2 max-sm:hidden">
          Benchmarks
        </Link>
        <Link href="/method" className="quiet-link py-2 max-sm:hidden">
          Method
        </Link>
        <Link href="/manual" className="quiet-link py-2">
          Manual
        </Link>
        <Link href="/import" className="quiet-link py-2 max-sm:hidden">
          Import
        </Link>
        <Link href="/submit" className="quiet-link py-2">
          Submit
        </Link>
        <AccountLinks />
      </nav>
    </header>
  );
}
