import type { RunBrief } from "@/lib/contracts/api/queue";
import { Link } from "../ui/link";

export function RunLink({ run: { id, agent, task, number } }: { run: RunBrief }) {
  return (
    <Link href={`/runs/${id}`} className="link wrap-anywhere">
      {agent} on {task}, run {number}
    </Link>
  );
}
