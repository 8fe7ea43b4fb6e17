import type { BoardChange, ChangeTopic } from "@/lib/contracts/api/audit";
import { EditionChanges } from "../corrections/edition-changes";
import { Note } from "../corrections/note";
import { Link } from "../ui/link";
import { Rows } from "../ui/rows";
import { Happening } from "./happening";

const TOPICS: [ChangeTopic | undefined, string][] = [
  [undefined, "Everything"],
  ["editions", "Corrections"],
  ["rules", "Rules and tracks"],
  ["entries", "Entries and runs"],
];

export function Topics({ path, current }: { path: string; current: ChangeTopic | undefined }) {
  return (
    <nav aria-label="Kinds of change" className="flex flex-wrap gap-2">
      {TOPICS.map(([topic, label]) => (
        <Link
          key={label}
          href={topic ? `${path}?topic=${topic}` : path}
          scroll={false}
          aria-current={topic === current ? "true" : undefined}
          className="button button-small aria-[current]:border-accent aria-[current]:bg-tint aria-[current]:font-semibold"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

export function BoardHistory({ changes }: { changes: BoardChange[] }) {
  return (
    <Rows>
      {changes.map(({ note, edition, ...change }, at) => (
        <Happening key={at} {...change}>
          {note && <Note>{note}</Note>}
          {edition && <EditionChanges edition={edition} />}
        </Happening>
      ))}
    </Rows>
  );
}
