import type { TaskRow } from "@/lib/contracts/api/drafts";
import { shortVersion } from "../task/version-badge";
import { Link } from "../ui/link";
import { Row, Rows } from "../ui/rows";
import { Time } from "../ui/time";
import { curatedPath, draftPath } from "./paths";
import { DraftStateBadge } from "./state-badge";

export function TaskRows({ tasks }: { tasks: TaskRow[] }) {
  return (
    <Rows>
      {tasks.map(({ benchmark, task, title, state, hash, draftId, runnable, lab, updatedAt }) => {
        const href = draftId ? draftPath(draftId) : curatedPath(benchmark.slug, task);
        const facts = [
          benchmark.name,
          task,
          runnable ? shortVersion(hash) : "not run here",
          lab && `from ${lab.name}`,
        ];
        return (
          <Row
            key={href}
            title={
              <Link href={href} className="link">
                {title}
              </Link>
            }
            detail={
              <>
                {facts.filter(Boolean).join(" · ")} · <Time at={updatedAt} />
              </>
            }
          >
            <DraftStateBadge state={state} />
          </Row>
        );
      })}
    </Rows>
  );
}
