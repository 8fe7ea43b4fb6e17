import type { ReactNode } from "react";
import { Link } from "../ui/link";

/** `page` is a file of docs/, without `.md`, and may end in an anchor. The manual's test checks each. */
export function ManualLink({ page, children }: { page: string; children: ReactNode }) {
  return (
    <Link href={`/manual/${page}`} className="link">
      {children}
    </Link>
  );
}
