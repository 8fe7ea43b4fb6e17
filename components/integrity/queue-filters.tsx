import { formatCount } from "@/lib/contracts/amounts";
import { REVIEW_LISTS, type ReviewQuery, type ReviewQueue } from "@/lib/contracts/api/integrity";
import { DETECTOR_TITLES, FLAG_RAISERS } from "@/lib/contracts/flags";
import { Switch, type SwitchChoice } from "../ui/switch";
import { LISTS } from "./wording";

interface Props {
  query: ReviewQuery;
  waiting: ReviewQueue["waiting"];
  benchmarks: { slug: string; name: string }[];
}

function Filter({
  name,
  means,
  by,
  value,
  all,
}: {
  name: string;
  means: string;
  by: string;
  value: string | undefined;
  all: Props["benchmarks"];
}) {
  const choices: SwitchChoice[] = [{ slug: null, name: "All" }, ...all].map(({ slug, name }) => ({
    label: name,
    current: slug === (value ?? null),
    change: { [by]: slug, offset: null },
  }));
  const shown = choices.find(({ current }) => current) ?? choices[0]!;
  return (
    <Switch
      name={name}
      means={means}
      choices={[{ ...shown, menu: { label: `Choose a ${name.toLowerCase()}`, choices } }]}
    />
  );
}

export function QueueFilters({ query: { list, benchmark, detector }, waiting, benchmarks }: Props) {
  const counts: Partial<Record<typeof list, number>> = waiting;
  return (
    <div className="flex flex-wrap gap-x-6 gap-y-2">
      <Switch
        name="List"
        means="The counts are of every benchmark."
        choices={REVIEW_LISTS.map((one) => ({
          label: counts[one] ? `${LISTS[one].name} (${formatCount(counts[one])})` : LISTS[one].name,
          current: one === list,
          change: { list: one, detector: null, offset: null },
        }))}
      />
      <Filter
        name="Benchmark"
        means="Only the runs of one benchmark."
        by="benchmark"
        value={benchmark}
        all={benchmarks}
      />
      {list === "flagged" && (
        <Filter
          name="Detector"
          means="Only the runs that have an open flag of one kind."
          by="detector"
          value={detector}
          all={FLAG_RAISERS.map((slug) => ({ slug, name: DETECTOR_TITLES[slug] }))}
        />
      )}
    </div>
  );
}
