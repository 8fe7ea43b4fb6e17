import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import { Column, Columns } from "../ui/columns";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { describeClaim } from "./claim";
import { SourceWithNote } from "./source-link";
import { entryAddress } from "./view";

interface Props {
  benchmark: BenchmarkView;
  board: Board;
}

/** The rest are on their rows and their own pages. */
const MOST_REMARKS = 12;

/** What is said about entries. A remark that several share is made once. */
function remarksOn({ entries, unit }: Board) {
  const remarks = new Map<string, Board["entries"]>();
  for (const row of entries) {
    const claims = row.claims
      .filter(({ differs }) => differs)
      .map((claim) => `${describeClaim(claim, row.provenance, unit)}.`);
    // A differing total stands on its row too, so notes that explain it need not follow it again.
    const text = (row.notes.length > 0 ? row.notes : claims).join(" ");
    if (text) remarks.set(text, [...(remarks.get(text) ?? []), row]);
  }
  return [...remarks];
}

export const hasNotes = ({ benchmark, board }: Props) =>
  benchmark.about.notes.length > 0 || remarksOn(board).length > 0;

export function BoardNotes({ benchmark, board }: Props) {
  const { notes, sources } = benchmark.about;
  const remarks = remarksOn(board);
  if (notes.length + sources.length + remarks.length === 0) return null;
  return (
    <div id="notes">
      <Columns>
        {notes.length + sources.length > 0 && (
          <Column>
            {notes.length > 0 && (
              <Section
                title="What to know"
                about="Where the sources disagree, and what the figures leave out."
              >
                <ul className="notes">
                  {notes.map((note, index) => (
                    <li key={index}>{note}</li>
                  ))}
                </ul>
              </Section>
            )}
            {sources.length > 0 && <BoardSources benchmark={benchmark} />}
          </Column>
        )}
        {remarks.length > 0 && (
          <Section title="Notes on entries">
            <ul className="notes">
              {remarks.slice(0, MOST_REMARKS).map(([text, rows]) => (
                <li key={text}>
                  {rows.slice(0, MOST_REMARKS).map(({ id, entry }, index) => (
                    <span key={id}>
                      {index > 0 && ", "}
                      <Link href={entryAddress(board, id)} className="link">
                        {entry}
                      </Link>
                    </span>
                  ))}
                  {rows.length > MOST_REMARKS && ` and ${rows.length - MOST_REMARKS} more`}: {text}
                </li>
              ))}
              {remarks.length > MOST_REMARKS && <li>Further notes stand on their entries’ rows.</li>}
            </ul>
          </Section>
        )}
      </Columns>
    </div>
  );
}

export function BoardSources({ benchmark: { about } }: Pick<Props, "benchmark">) {
  return (
    <Section id="sources" title="Sources">
      <ul className="space-y-2.5 text-sm">
        {about.sources.map((source, index) => (
          <li key={index}>
            <SourceWithNote source={source} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
