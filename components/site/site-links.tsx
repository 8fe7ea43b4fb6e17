"use client";

import { usePathname } from "next/navigation";
import { Link } from "../ui/link";

/** A phone has no room for the `wide` ones, and finds them in the footer. */
const LINKS = [
  { label: "Benchmarks", section: "benchmarks", href: "/#benchmarks", wide: true },
  { label: "Method", section: "method", wide: true },
  { label: "Manual", section: "manual" },
  { label: "Import", section: "import", wide: true },
  { label: "Submit", section: "submit" },
];

export function SiteLinks() {
  const [, current] = usePathname().split("/");
  return LINKS.map(({ label, section, href = `/${section}`, wide }) => (
    <Link
      key={section}
      href={href}
      aria-current={section === current || undefined}
      className={`masthead-link ${wide ? "max-md:hidden" : ""}`}
    >
      {label}
    </Link>
  ));
}
