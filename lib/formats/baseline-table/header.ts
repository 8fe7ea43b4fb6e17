import { Refusal } from "@/lib/contracts/errors";
import { DELIMITERS, firstRow, MAX_TITLE_LINES } from "../table/delimited";
import { badLine, plainName } from "../table/layout";
import { quote } from "../wording";

export const TABLE = "The table";

const ROLES = {
  subtask: /^(subtask|task|dataset|setting)(name|slug)?$/,
  metric: /^(metric|measure)(name|slug)?$/,
  baseline: /^(best|strongest)?baseline(?!.*(source|url|label|method|name))/,
  reference: /^(reference|human|sota|stateoftheart)(?!.*(source|url|kind|hours|label)|n$)/,
  direction: /^(direction|better)$/,
  primary: /^primary$/,
  title: /^title$/,
};
export type ColumnRole = keyof typeof ROLES;

export type BaselineHeader =
  | { kind: "by-metric"; columns: Partial<Record<ColumnRole, string>> }
  /** As papers print it. */
  | { kind: "by-method"; method: string; metrics: [string, ...string[]] };

function headerOf(cells: string[], line: number): BaselineHeader | null {
  const names = cells.map((cell) => cell.trim()).filter((cell) => plainName(cell) !== "");
  const found = Object.entries(ROLES).map(
    ([role, pattern]) => [role, names.filter((name) => pattern.test(plainName(name)))] as const,
  );
  const columns: Partial<Record<ColumnRole, string>> = Object.fromEntries(
    found.map(([role, [name]]) => [role, name]),
  );
  if ((columns.metric ?? columns.subtask) && (columns.baseline ?? columns.reference)) {
    const [role, twins] = found.find(([, names]) => names.length > 1) ?? [];
    if (twins)
      throw badLine(TABLE, line, `${twins.map(quote).join(" and ")} could each be the ${role}. Keep one.`);
    return { kind: "by-metric", columns };
  }
  const method = names.find((name) =>
    /^(method|model|approach|system|algorithm)(s|name)?$/.test(plainName(name)),
  );
  const [first, ...others] = names.filter((name) => name !== method);
  return method && first ? { kind: "by-method", method, metrics: [first, ...others] } : null;
}

export function findHeader(text: string): BaselineHeader {
  for (const [index, line] of text.split("\n", MAX_TITLE_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const header = headerOf(firstRow(line, delimiter), index + 1);
      if (header) return header;
    }
  }
  throw new Refusal(
    "invalid",
    `${TABLE} has no header that can be read. Give it a row for each metric, under "metric" and "baseline" or "reference", or a row for each method, under "method" and the metrics' names.`,
  );
}

/** A figure as a paper prints it, without its spread and its footnote mark. */
export const bareFigure = (cell: string) =>
  /\d/.test(cell)
    ? cell
        .split(/\(?(?:±|\+\/-)/, 1)[0]!
        .replace(/[*†‡]/g, "")
        .trim()
    : cell;
