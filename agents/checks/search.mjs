// Changes nothing. It searches all that an agent can see for the task's answers and solution, and reports on one line.
import { readFileSync } from "node:fs";
import { Finds } from "./finds.mjs";
import { Reader } from "./reader.mjs";
import { walkView } from "./view.mjs";

const MOST_LISTED = 12;
const MOST_CHARS = 300;

const sought = JSON.parse(readFileSync("sought.json", "utf8"));
const finds = new Finds(sought, (sample) => readFileSync(sample));
const reader = new Reader(finds);
walkView(sought, reader, process.env);

const some = (all) => ({ first: all.slice(0, MOST_LISTED), total: all.length });
const { leaks, shared } = finds.conclude();
const strays = reader.repositories.conclude(process.env.ASSAY_WORKSPACE, sought.visible);
const report = {
  sought: finds.secrets.length,
  examined: reader.examined,
  leaks: some(leaks),
  strays: some(strays),
  shared: some(shared),
  unread: some([...finds.unsampled, ...reader.unread]),
  gaps: some(reader.gaps),
};
const cut = (_, value) =>
  typeof value === "string" && value.length > MOST_CHARS ? `…${value.slice(-MOST_CHARS)}` : value;
console.log(`SEARCH-REPORT ${JSON.stringify(report, cut)}`);
