import { counted } from "@/lib/contracts/amounts";
import { CHANGE_KINDS, type EditionSummary } from "@/lib/contracts/api/corrections";
import { Term } from "../ui/term";
import { describeRulesChange, meaningOf } from "./wording";

const MOST_NAMED = 12;

export function EditionChanges({ edition: { changes, rules, source } }: { edition: EditionSummary }) {
  return (
    <ul className="space-y-0.5 text-sm text-muted empty:hidden">
      {rules && <li>{describeRulesChange(rules)}</li>}
      {CHANGE_KINDS.map((kind) => {
        const titles = changes.filter((change) => change.kind === kind).map(({ title }) => title);
        const { done, means } = meaningOf(kind, source);
        const more = titles.length - MOST_NAMED;
        return (
          titles.length > 0 && (
            <li key={kind}>
              {counted(titles.length, "task")} <Term means={means}>{done}</Term>:{" "}
              {titles.slice(0, MOST_NAMED).join(", ")}
              {more > 0 && ` and ${more} more`}.
            </li>
          )
        );
      })}
    </ul>
  );
}
