import Papa from "papaparse";
import { Refusal } from "@/lib/contracts/errors";
import { quote } from "../wording";
import { badLine, describeMissing, type Layout, matchHeader, type VisitRows, whatItNeeds } from "./layout";

export const DELIMITERS = [",", ";", "\t", "|"];
export const MAX_TITLE_LINES = 100;
const MAX_HEADER_CHARS = 100_000;

// The parser holds all the lines of the text that it is given.
const CHUNK_CHARS = 1 << 16;

/** The parser takes a quote for an opening one only if nothing stands before it in the cell. */
function unpadQuotes(text: string, delimiter: string): string {
  if (!/[ \u00a0]"/.test(text)) return text;
  const quotedCell = new RegExp(`(^|[${delimiter}])[ \u00a0]*("[^"]*"(?:"[^"]*")*)`, "gm");
  return text.replace(quotedCell, "$1$2");
}

function parse(text: string, delimiter: string, { preview = 0, more = false } = {}) {
  // Its "fast mode", which splits lines, measured slower.
  const parser = new Papa.Parser({ delimiter, newline: "\n", preview, fastMode: false });
  return parser.parse(text, 0, more) as Papa.ParseResult<string[]>;
}

export const firstRow = (text: string, delimiter: string) =>
  parse(unpadQuotes(text, delimiter), delimiter, { preview: 1 }).data[0] ?? [];

const looksNumeric = (cell = "") => (cell[0]! >= "0" && cell[0]! <= "9") || /^\s*[-+.]?\d/.test(cell);

/** The header is the first line that names every required column, and it shows which delimiter is in use. */
function findHeader(text: string, file: string, layout: Layout) {
  let nearest = null;
  for (let at = 0, line = 1; line <= MAX_TITLE_LINES + 1; line++) {
    for (const delimiter of DELIMITERS) {
      const header = matchHeader(firstRow(text.slice(at, at + MAX_HEADER_CHARS), delimiter), layout);
      if (header.missing.length === 0) return { at, line, delimiter, header };
      if (header.missing.length < (nearest?.header ?? { missing: layout.required }).missing.length) {
        nearest = { line, header };
      }
    }
    at = text.indexOf("\n", at) + 1;
    if (at === 0) break;
  }
  if (nearest) throw badLine(file, nearest.line, describeMissing(nearest.header, layout));
  const where = `separated by commas, semicolons or tabs, within its first ${MAX_TITLE_LINES} lines`;
  throw new Refusal(
    "invalid",
    `${file} has no header. ${whatItNeeds(layout)} Name them on one line, ${where}.`,
  );
}

type VisitRecord = (cells: string[] | null, lines: number) => void;

/** With no quote in it, a text needs no parser. One list of cells serves every line. */
function eachPlainRecord(text: string, delimiter: string, visit: VisitRecord): void {
  const cells: string[] = [];
  let mark = text.indexOf(delimiter);
  for (let at = 0; at < text.length;) {
    const found = text.indexOf("\n", at);
    const end = found < 0 ? text.length : found;
    let count = 0;
    for (; mark >= 0 && mark < end; mark = text.indexOf(delimiter, at)) {
      cells[count++] = text.slice(at, mark);
      at = mark + 1;
    }
    cells[count++] = text.slice(at, end);
    if (cells.length !== count) cells.length = count;
    visit(cells, 1);
    at = end + 1;
  }
}

function eachRecord(text: string, delimiter: string, visit: VisitRecord) {
  if (!text.includes('"')) return eachPlainRecord(text, delimiter, visit);
  for (let at = 0, size = CHUNK_CHARS; at < text.length;) {
    const end = text.indexOf("\n", at + size) + 1 || text.length;
    const chunk = text.slice(at, end);
    const { data, errors, meta } = parse(chunk, delimiter, { more: end < text.length });
    const quoted = chunk.includes('"');
    data.forEach((cells, row) =>
      visit(row === errors[0]?.row ? null : cells, quoted ? cells.join("").split("\n").length : 1),
    );
    // A quoted cell may run past the chunk's end.
    if (data.length === 0) size *= 2;
    at += meta.cursor;
    if (end === text.length) break;
  }
}

export function delimitedRows(
  text: string,
  file: string,
  layout: Layout,
): { rows: VisitRows; delimiter: string } {
  const start = findHeader(text, file, layout);
  const { delimiter } = start;
  const body = unpadQuotes(text.slice(start.at), delimiter);
  const figure = layout.columns.indexOf(layout.numeric[0]);
  const required = layout.required.map((column) => layout.columns.indexOf(column));

  // Sorting a sheet can carry its header into the middle, and the rows above it would pass for a title.
  text
    .slice(0, start.at)
    .split("\n")
    .forEach((title, index) => {
      const cells = firstRow(title, delimiter);
      const { places } = start.header;
      if (
        looksNumeric(cells[places[figure]!]) &&
        required.every((column) => cells[places[column]!]?.trim())
      ) {
        throw badLine(
          file,
          index + 1,
          `this row is above the header, on line ${start.line}. Put the header first.`,
        );
      }
    });

  const rows: VisitRows = (visit) => {
    const ignored = new Set<string>();
    let { places } = start.header;
    const row = places.map(() => "");
    let width = 0;
    let named = 0;
    let least = 0;
    let next = start.line;

    /** Files that were joined end to end repeat their header, and may order their columns differently. */
    const takeHeader = (cells: string[], line: number) => {
      const header = matchHeader(cells, layout);
      if (header.missing.length > 0) return false;
      if (header.problem) throw badLine(file, line, header.problem);
      places = header.places;
      width = cells.length;
      named = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
      least = Math.max(...required.map((column) => places[column]!)) + 1;
      for (const name of header.ignored) ignored.add(name);
      return true;
    };

    const refuseSurplus = (cells: string[], line: number) => {
      const spilt = delimiter === "," && /^\d+$/.test(cells[named]!) ? cells[named] : undefined;
      const surplus = spilt ?? cells.slice(width).find((cell) => cell.trim() !== "");
      if (surplus === undefined) return;
      const fix = `Put quotes around any name or number that holds ${delimiter === "\t" ? "a tab" : quote(delimiter)}.`;
      throw badLine(file, line, `${quote(surplus)} stands beyond the header's last column. ${fix}`);
    };

    eachRecord(body, delimiter, (cells, lines) => {
      const line = next;
      next += lines;
      if (!cells)
        throw badLine(file, line, 'a quoted cell does not end properly. Inside one, write " as "".');
      if (line === start.line || !looksNumeric(cells[places[figure]!])) {
        const isComment = cells[0]!.startsWith("#") && cells.slice(1).every((cell) => cell.trim() === "");
        if (isComment || takeHeader(cells, line) || places.every((place) => !cells[place]?.trim())) return;
      }
      if (cells.length < least) {
        throw badLine(
          file,
          line,
          `it has only ${cells.length} of the header's ${named} cells: ${quote(cells.join(delimiter))}.`,
        );
      }
      if (cells.length > named) refuseSurplus(cells, line);
      for (let column = 0; column < places.length; column++) {
        const place = places[column]!;
        row[column] = place < 0 || place >= cells.length ? "" : cells[place]!.trim();
      }
      visit(row, line);
    });
    return ignored;
  };
  return { rows, delimiter };
}
