import { counted, formatCount } from "@/lib/contracts/amounts";
import type { PaperView } from "@/lib/contracts/api/papers";
import { formatShare } from "../ui/format";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { Empty } from "../ui/notice";
import { Section } from "../ui/section";
import { lineId } from "./wording";

type Checked = NonNullable<PaperView["numbers"]>;

const ABOUT =
  "A program looked for each of the paper’s numbers in the run’s logs and results. One that it did not find may have been worked out from others, and one that it found may match by chance.";

export function Numbers({ checked, run }: { checked: Checked; run: string | null }) {
  const { total, numbers, byChance, searched } = checked;
  return (
    <Section title="Numbers" id="numbers" about={ABOUT}>
      {searched && (
        <p className="text-sm">
          It searched {counted(searched.files, "file")}
          {!searched.complete && ", and left others unread for their size or number"}.{" "}
          {byChance !== undefined &&
            numbers.length > 0 &&
            `With their last digit changed, ${formatShare(byChance)} of the same numbers are found too.`}
        </p>
      )}
      {numbers.length === 0 && <Empty>The paper has no number to trace.</Empty>}
      <Group title="Not traced" numbers={numbers.filter(({ traced }) => !traced)} run={run} open />
      <Group title="Traced" numbers={numbers.filter(({ traced }) => traced)} run={run} />
      {total > numbers.length && (
        <p className="text-sm text-muted">
          Only {formatCount(numbers.length)} of its {formatCount(total)} numbers are listed.
        </p>
      )}
    </Section>
  );
}

interface GroupProps {
  title: string;
  numbers: Checked["numbers"];
  run: string | null;
  open?: boolean;
}

function Group({ title, numbers, run, open = false }: GroupProps) {
  if (numbers.length === 0) return null;
  return (
    <details open={open} className="card text-sm">
      <summary className="px-4 py-2.5 font-medium">
        {title} ({formatCount(numbers.length)})
      </summary>
      <ul aria-label={title} className="max-h-96 overflow-y-auto wrap-anywhere">
        {numbers.map(({ written, line, context, found }, at) => (
          <li key={at} className="space-y-0.5 border-t border-line px-4 py-2">
            <p>
              <span className="font-semibold">{written}</span> on{" "}
              <a href={`#${lineId(line)}`} className="link">
                line {line}
              </a>
              {found && run && (
                <>
                  , as {found.value} in{" "}
                  <Link
                    href={`/runs/${run}/files?${new URLSearchParams({ path: found.file, line: String(found.line) })}`}
                    className="link"
                  >
                    {found.file}, line {found.line}
                  </Link>
                </>
              )}
            </p>
            <p className="text-xs text-muted">{inertText(context)}</p>
          </li>
        ))}
      </ul>
    </details>
  );
}
