import { escapeRegExp } from "@/lib/contracts/regexp";
import { inertText } from "../ui/inert-text";

const MAX_PIECES = 1000;

/** An agent's text, with the matches of a search marked. */
export function Marked({ text, q }: { text: string; q: string | undefined }) {
  const shown = inertText(text);
  if (!q) return shown;
  const literal = escapeRegExp(inertText(q));
  const pieces = shown.split(new RegExp(`(${literal})`, "iu"));
  return (
    <>
      {pieces.slice(0, MAX_PIECES).map((piece, index) =>
        index % 2 === 0 ? (
          piece
        ) : (
          <mark key={index} className="rounded-xs bg-accent font-semibold text-page">
            {piece}
          </mark>
        ),
      )}
      {pieces.slice(MAX_PIECES).join("")}
    </>
  );
}
