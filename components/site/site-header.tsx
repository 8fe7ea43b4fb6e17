import { Link } from "../ui/link";
import { AccountLinks } from "./account-links";
import { SiteLinks } from "./site-links";
import { Wordmark } from "./wordmark";

export function SiteHeader() {
  return (
    <header className="masthead">
      <a href="#content" className="button fixed top-2 left-2 z-10 not-focus:sr-only">
        Skip to the content
      </a>
      <nav aria-label="Site" className="page-width flex h-12 items-center gap-4 text-sm sm:h-14 sm:gap-6">
        <Link href="/" className="mr-auto rounded-md">
          <Wordmark />
        </Link>
        <SiteLinks />
        <AccountLinks />
      </nav>
    </header>
  );
}
