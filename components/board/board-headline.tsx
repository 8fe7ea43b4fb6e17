import type { Board } from "@/lib/contracts/api/boards";
import { Link } from "../ui/link";
import { headlineCaveats, withoutHumanLine } from "./caveats";
import { headline } from "./headline";
import { entryAddress } from "./view";

export function BoardHeadline({ board, className }: { board: Board; className: string }) {
  const { leader, text } = headline(board);
  return (
    <p className={className}>
      {leader && (
        <Link href={entryAddress(board, leader.id)} className="quiet-link font-semibold text-accent">
          {leader.entry}
        </Link>
      )}{" "}
      {text}
    </p>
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
