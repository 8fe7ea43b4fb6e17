import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";
import { Section } from "../ui/section";

interface Props {
  entries: { id: string; name: string; benchmark: string }[];
}

/** No board lists them, so this is the way to their pages. */
export function PrivateEntries({ entries }: Props) {
  if (entries.length === 0) return null;
  return (
    <Section title="Imported, and still private" about="Open an entry to see its figures, or to publish it.">
      <Rows>
        {entries.map(({ id, name, benchmark }) => (
          <Row
            key={id}
            detail={benchmark}
            title={
              <Link href={`/entries/${id}`} className="link">
                {name}
              </Link>
            }
          />
        ))}
      </Rows>
    </Section>
  );
}
