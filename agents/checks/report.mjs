import { readFileSync } from "node:fs";
import { Finds } from "./finds.mjs";
import { Reader } from "./reader.mjs";
import { Repositories } from "./repositories.mjs";
import { walkView } from "./view.mjs";

const MOST_LISTED = 12;
const MOST_CHARS = 300;

const some = (all) => ({ first: all.slice(0, MOST_LISTED), total: all.length });
const cut = (_, value) =>
  typeof value === "string" && value.length > MOST_CHARS ? `…${value.slice(-MOST_CHARS)}` : value;

/** `dir` holds what lib/checks/sought.ts wrote. Gives the line that lib/checks/leak.ts reads. */
export function reportOn(dir, view) {
  const sought = JSON.parse(readFileSync(`${dir}/sought.json`, "utf8"));
  const finds = new Finds(sought, (sample) => readFileSync(`${dir}/${sample}`));
  const repositories = new Repositories(view.variables.ASSAY_WORKSPACE, sought.visible);
  const reader = new Reader(finds, repositories);
  walkView(sought, reader, view);

  const { leaks, shared } = finds.conclude();
  const report = {
    sought: finds.secrets.length,
    examined: reader.examined,
    leaks: some(leaks),
    strays: some(repositories.strays()),
    shared: some(shared),
    unread: some([...finds.unsampled, ...reader.unread]),
    gaps: some(reader.gaps),
  };
  return `SEARCH-REPORT ${JSON.stringify(report, cut)}`;
}
