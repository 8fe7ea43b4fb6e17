"use client";

import { useRouter } from "next/navigation";
import { formatCount } from "@/lib/contracts/amounts";
import type { DraftState, TaskList } from "@/lib/contracts/api/drafts";
import { Switch } from "../ui/switch";
import { useAddress } from "../ui/use-address";
import { STATES } from "./wording";

interface Props {
  benchmarks: { slug: string; name: string }[];
  counts: TaskList["counts"];
  chosen: { benchmark?: string | undefined; state?: DraftState | undefined };
}

export function TaskFilters({ benchmarks, counts, chosen }: Props) {
  const router = useRouter();
  const addressWith = useAddress();
  const choice = (label: string, state: DraftState | undefined) => ({
    label,
    current: state === chosen.state,
    change: { state: state ?? null, offset: null },
  });
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-3">
      <Switch
        name="State"
        means="A task goes from draft to checked, published and retired. A lab’s proposal becomes a draft if a maintainer accepts it."
        choices={[
          choice("All", undefined),
          ...(Object.keys(STATES) as DraftState[]).map((state) =>
            choice(`${STATES[state].name} ${formatCount(counts[state])}`, state),
          ),
        ]}
      />
      <select
        aria-label="Benchmark"
        className="control control-small sm:w-56"
        value={chosen.benchmark ?? ""}
        onChange={({ target }) => router.push(addressWith({ benchmark: target.value || null, offset: null }))}
      >
        <option value="">Every benchmark</option>
        {benchmarks.map(({ slug, name }) => (
          <option key={slug} value={slug}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
