import type { ReactNode } from "react";
import type { BoardChange } from "@/lib/contracts/api/audit";
import { Link } from "../ui/link";
import { Time } from "../ui/time";

interface Props extends Pick<BoardChange, "at" | "sentence" | "path"> {
  seconds?: boolean;
  children: ReactNode;
}

/** One row of a log. */
export function Happening({ at, sentence, path, seconds, children }: Props) {
  return (
    <li className="gap-x-6 px-4 py-3 text-sm sm:flex">
      <div className="shrink-0 text-[0.8125rem]/5 text-muted">
        <Time at={at} seconds={seconds} />
      </div>
      <div className="min-w-0 flex-1 space-y-1.5 wrap-anywhere">
        <p className="font-medium">
          {path ? (
            <Link href={path} className="link">
              {sentence}
            </Link>
          ) : (
            sentence
          )}
        </p>
        {children}
      </div>
    </li>
  );
}
