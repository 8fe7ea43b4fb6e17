import { counted } from "@/lib/contracts/amounts";
import type { ImportSummary } from "@/lib/contracts/api/imports";
import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";
import { Time } from "../ui/time";

const rowsOf = ({ benchmark, lab }: ImportSummary) =>
  `/benchmarks/${benchmark.slug}?${new URLSearchParams({ provenance: "self-reported", q: lab.name })}`;

export function ImportList({ imports }: { imports: ImportSummary[] }) {
  return (
    <Rows>
      {imports.map((item) => (
        <Row
          key={item.id}
          title={
            <Link href={rowsOf(item)} className="link">
              {item.benchmark.name}
            </Link>
          }
          detail={
            <>
              {counted(item.runs, "run")} · <Time at={item.createdAt} />
            </>
          }
        />
      ))}
    </Rows>
  );
}
