import type { ReactNode } from "react";
import type { Board } from "@/lib/contracts/api/boards";
import { Link } from "../ui/link";
import { headlineCaveats, withoutHumanLine } from "./caveats";
import { headline } from "./headline";
import { entryAddress } from "./view";

interface Props {
  board: Board;
  className: string;
  /** The leader's name then leads nowhere. */
  frozen?: boolean | undefined;
}

export function BoardHeadline({ board, className, frozen }: Props) {
  const { leader, text } = headline(board);
  return (
    <p className={className}>
      {leader &&
        (frozen ? (
          <span className="font-semibold">{leader.entry}</span>
        ) : (
          <Link href={entryAddress(board, leader.id)} className="quiet-link font-semibold text-accent">
            {leader.entry}
          </Link>
        ))}{" "}
      {text}
    </p>
  );
}

/** What stands above the standings: the headline, and the lines that qualify it. */
export function BoardFinding({ children, ...props }: Omit<Props, "className"> & { children: ReactNode }) {
  return (
    <div className="space-y-1.5 sm:border-l-3 sm:border-accent sm:py-0.5 sm:pl-5">
      <BoardHeadline
        {...props}
        className="max-w-5xl font-serif text-[1.0625rem]/5.5 sm:text-[1.375rem]/snug"
      />
      {children}
    </div>
  );
}

/** The headline as plain text, for the preview of a link. */
export function headlineText(board: Board): string {
  const { leader, text } = headline(board);
  return leader ? `${leader.entry} ${text}` : text;
}

export function BoardCaveats({ board, hasNotes }: { board: Board; hasNotes: boolean }) {
  const sentences = [withoutHumanLine(board) ?? [], headlineCaveats(board)].flat();
  return (
    <p className="max-w-5xl text-[0.8125rem]/4.5 text-muted empty:hidden sm:text-sm">
      {sentences.join(" ")}
      {hasNotes && (
        <>
          {" "}
          <a href="#notes" className="link whitespace-nowrap">
            What to know
          </a>
        </>
      )}
    </p>
  );
}
