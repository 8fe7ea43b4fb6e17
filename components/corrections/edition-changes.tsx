import { counted } from "@/lib/contracts/amounts";
import { CHANGE_KINDS, type EditionSummary } from "@/lib/contracts/api/corrections";
import { Term } from "../ui/term";
import { describeRulesChange, KINDS } from "./wording";

const MOST_NAMED = 12;

const UNPREVIEWED =
  "Its runs were not carried over, so an entry is unranked until it has runs on the new version.";

/** What an edition changed. A push and the catalog replace a task without regrading it or running it again. */
export function EditionChanges({ edition: { changes, rules, source } }: { edition: EditionSummary }) {
  return (
    <ul className="space-y-0.5 text-sm text-muted empty:hidden">
      {rules && <li>{describeRulesChange(rules)}</li>}
      {CHANGE_KINDS.map((kind) => {
        const titles = changes.filter((change) => change.kind === kind).map(({ title }) => title);
        const replaced = source !== "correction" && kind === "rerun";
        const more = titles.length - MOST_NAMED;
        return (
          titles.length > 0 && (
            <li key={kind}>
              {counted(titles.length, "task")}{" "}
              <Term means={replaced ? UNPREVIEWED : KINDS[kind].means}>
                {replaced ? "replaced" : KINDS[kind].done}
              </Term>
              : {titles.slice(0, MOST_NAMED).join(", ")}
              {more > 0 && ` and ${more} more`}.
            </li>
          )
        );
      })}
    </ul>
  );
}
