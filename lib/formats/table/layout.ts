import { Refusal } from "@/lib/contracts/errors";
import { quote, quoteAll } from "../wording";

/** The columns of one kind of table. */
export interface Layout<Columns extends readonly string[] = readonly string[]> {
  /** Such as "A table of runs". */
  kind: string;
  columns: Columns;
  required: readonly Columns[number][];
  /** The columns of numbers. The first is a required one, and tells a row of data from a header. */
  numeric: readonly [Columns[number], ...Columns[number][]];
}

/** Takes a row's cells, trimmed and in the layout's order. An absent column's are empty. The list is reused. */
export type Visit = (cells: string[], line: number) => void;

/** Visits every row, and gives the names of the columns that it ignored. */
export type VisitRows = (visit: Visit) => Set<string>;

export const atLine = (file: string, line: number) => `${file}, line ${line}`;

export const badLine = (file: string, line: number, problem: string) =>
  new Refusal("invalid", `${atLine(file, line)}: ${problem}`);

export const plainName = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export interface Header {
  /** Where each of the layout's columns stands, or -1. */
  places: number[];
  missing: string[];
  ignored: string[];
  /** What is wrong with it, other than missing columns. */
  problem: string | null;
}

/** Case, spaces and punctuation do not matter: "Cost (USD)" is `cost_usd`. */
export function matchHeader(names: readonly string[], { columns, required }: Layout): Header {
  const given = names.map(plainName);
  const known = columns.map(plainName);
  const places = known.map((name) => given.indexOf(name));
  const twice = known.find((name) => given.indexOf(name) !== given.lastIndexOf(name));
  return {
    places,
    missing: required.filter((column) => places[columns.indexOf(column)] === -1),
    ignored: names
      .filter((_, at) => given[at] !== "" && !known.includes(given[at]!))
      .map((name) => name.trim()),
    problem:
      twice === undefined
        ? null
        : `${quoteAll(names.filter((_, at) => given[at] === twice))} name the same column. Remove or rename one.`,
  };
}

export const whatItNeeds = ({ kind, required }: Layout) => `${kind} needs the columns ${quoteAll(required)}.`;

export const describeMissing = ({ missing, ignored }: Header, layout: Layout) =>
  `there is no column named ${missing.map(quote).join(" or ")}${ignored.length > 0 ? ` (it has ${quoteAll(ignored)})` : ""}. ${whatItNeeds(layout)}`;
