import type { Act } from "@/lib/contracts/api/audit";
import { Note } from "../corrections/note";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Rows } from "../ui/rows";
import { Happening } from "./happening";

export function ActList({ acts }: { acts: Act[] }) {
  return (
    <Rows>
      {acts.map(({ id, by, benchmark, action, subject, detail, note, ...act }) => (
        <Happening key={id} {...act} seconds>
          {note && <Note>{note}</Note>}
          <details className="text-[0.8125rem] text-muted">
            <summary className="cursor-pointer">
              {[benchmark?.name, action].filter(Boolean).join(" · ")} {act.public && <Badge>public</Badge>}
            </summary>
            <pre className="my-2 rounded-md bg-well p-3 text-xs whitespace-pre-wrap text-ink">
              {JSON.stringify({ id, subject, detail }, null, 2)}
            </pre>
            <p className="flex flex-wrap gap-x-4">
              <Link href={`?${new URLSearchParams({ by: "anyone", subject })}`} className="link">
                All acts on this subject
              </Link>
              {by && (
                <Link href={`?by=anyone&person=${by.id}`} className="link">
                  All acts of {by.name}
                </Link>
              )}
            </p>
          </details>
        </Happening>
      ))}
    </Rows>
  );
}
