import type { RunView } from "@/lib/contracts/api/runs";
import { Link } from "../ui/link";
import { Time } from "../ui/time";

/** Where it came from, what was made of it, and what it would go on from. */
export function RunLineage({ run }: { run: RunView }) {
  const saved = run.files?.workspace;
  const toRun = (id: string, label: string) => (
    <Link href={`/runs/${id}`} className="link">
      {label}
    </Link>
  );
  const named = ({ id, track }: RunView["extendedBy"][number]) => toRun(id, `a run on ${track}`);
  const lines = [
    run.inspects && (
      <>
        Here the model inspector reads another run, and nothing is scored. Its answer is in{" "}
        {toRun(`${run.inspects}/review`, "that run’s review")}.
      </>
    ),
    run.extends && <>It extends {named(run.extends)}, whose time and cost are counted here too.</>,
    ...run.extendedBy.map((later) => <>It is extended by {named(later)}.</>),
    run.rerunOf && (
      <>
        A correction of its task made it, in place of {toRun(run.rerunOf, "an earlier run")} with the same
        seed.
      </>
    ),
    run.rerunAs && (
      <>Its task was corrected, and {toRun(run.rerunAs, "a rerun")} with the same seed counts in its place.</>
    ),
    saved && !saved.final && (
      <>
        Its{" "}
        <Link href={`/runs/${run.id}/files`} className="link">
          last checkpoint
        </Link>{" "}
        was saved <Time at={saved.savedAt} seconds />.
      </>
    ),
  ];
  return lines.map(
    (line, index) =>
      line && (
        <p key={index} className="text-sm text-muted">
          {line}
        </p>
      ),
  );
}
