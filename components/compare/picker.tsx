import type { SideChoice } from "@/lib/boards/compare-sides";
import { MAX_COMPARED } from "@/lib/contracts/api/comparisons";
import { pairsOf, SETTING_NAMES } from "../board/query";

interface Props {
  choices: SideChoice[];
  picked: string[];
  query: URLSearchParams;
}

/** A plain form, so it needs no script. It always offers one more place, until the limit. */
export function Picker({ choices, picked, query }: Props) {
  const places = Math.min(Math.max(picked.length + 1, 2), MAX_COMPARED, choices.length);
  const groups = [
    { label: "Human results and baselines", members: choices.filter(({ kind }) => kind !== "entry") },
    { label: "Entries", members: choices.filter(({ kind }) => kind === "entry") },
  ].filter(({ members }) => members.length > 0);
  return (
    <form
      key={picked.join()}
      aria-label="Choose what to compare"
      className="flex flex-wrap items-center gap-2"
    >
      {pairsOf(query, SETTING_NAMES).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      {Array.from({ length: places }, (_, place) => (
        <select
          key={place}
          name="entries"
          aria-label={`Side ${place + 1}`}
          defaultValue={picked[place] ?? ""}
          className="control control-small sm:w-64"
        >
          <option value="">{picked[place] ? "Leave out" : "Add another…"}</option>
          {groups.map(({ label, members }) => (
            <optgroup key={label} label={label}>
              {members.map(({ id, label }) => (
                <option key={id} value={id}>
                  {label}
                </option>
              ))}
            </optgroup>
          ))}
        </select>
      ))}
      <button className="button button-small button-primary">Compare</button>
    </form>
  );
}
