import { modelBeside } from "@/lib/boards/format";
import type { Board } from "@/lib/contracts/api/boards";
import type { Withdrawal } from "@/lib/contracts/ledger";
import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";
import { Section } from "../ui/section";
import { Time } from "../ui/time";

export function WithdrawalNote({ at, by, reason, returnedAt }: Withdrawal) {
  return (
    <>
      Withdrawn by {by === "lab" ? "its lab" : "a maintainer"} at <Time at={at} />
      {returnedAt && (
        <>
          , and back with all its runs since <Time at={returnedAt} />
        </>
      )}
      .{reason && <span className="wrap-anywhere"> The reason given: “{reason}”</span>}
    </>
  );
}

export function WithdrawnEntries({ board: { withdrawn } }: { board: Board }) {
  if (!withdrawn) return null;
  return (
    <Section
      id="withdrawn"
      title="Withdrawn"
      about="A withdrawn entry has no rank. Its runs stay on record, and count again if the same agent is submitted again."
    >
      <Rows>
        {withdrawn.map(({ entry, lab, ...withdrawal }) => (
          <Row
            key={entry.id}
            title={
              <>
                <Link href={`/entries/${entry.id}`} className="link">
                  {entry.name}
                </Link>{" "}
                <span className="font-normal text-muted">
                  · {[lab.name, modelBeside(entry.name, entry.model)].filter(Boolean).join(" · ")}
                </span>
              </>
            }
            detail={<WithdrawalNote {...withdrawal} />}
          />
        ))}
      </Rows>
    </Section>
  );
}
