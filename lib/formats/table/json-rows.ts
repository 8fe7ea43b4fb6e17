import { badLine, describeMissing, type Header, type Layout, matchHeader, type VisitRows } from "./layout";

export const looksLikeJson = (text: string) => /^\s*((#|\/\/).*\n\s*){0,100}(\{|\[\s*[{\]])/.test(text);

/** Finds the outermost objects, whether they stand one to a line or in an array, and the line of each. */
function eachObject(text: string, file: string, visit: (source: string, line: number) => void): void {
  const broken = (line: number) =>
    badLine(file, line, "this is not a whole JSON object. Write one to a line, or one array of them.");
  let line = 1;
  let depth = 0;
  let start = 0;
  let startLine = 1;
  let inString = false;
  let inArray = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else if (character === '"') inString = false;
      else if (character === "\n") throw broken(startLine);
    } else if (character === "\n") line++;
    else if (character === "{") {
      if (depth++ === 0) [start, startLine] = [at, line];
    } else if (depth > 0) {
      if (character === '"') inString = true;
      else if (character === "}" && --depth === 0) visit(text.slice(start, at + 1), startLine);
    } else if (character === (inArray ? "]" : "[")) inArray = !inArray;
    else if (character === "#" || text.startsWith("//", at))
      at = (text.indexOf("\n", at) + 1 || text.length + 1) - 2;
    else if (!/[\s,]/.test(character!)) throw broken(line);
  }
  if (depth > 0) throw broken(startLine);
  if (inArray) throw badLine(file, startLine, "the array does not end. The file may have been cut short.");
}

/** Python writes NaN and Infinity bare, which JSON does not allow. */
const quoteNonFinite = (source: string) =>
  source.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g, (token) =>
    token[0] === '"' ? token : `"${token}"`,
  );

export function jsonRows(text: string, file: string, layout: Layout): VisitRows {
  const parse = (source: string, line: number) => {
    try {
      return JSON.parse(/NaN|Infinity/.test(source) ? quoteNonFinite(source) : source) as Record<
        string,
        unknown
      >;
    } catch {
      throw badLine(file, line, "this is not valid JSON. Look for a missing comma or quote.");
    }
  };
  const cellOf = (value: unknown, column: string, line: number) => {
    if (typeof value === "string") return value.trim();
    if (typeof value === "number" || typeof value === "boolean") return String(value);
    if (value === null || value === undefined) return "";
    throw badLine(file, line, `"${column}" holds a list or an object. Give each value a row of its own.`);
  };

  return (visit) => {
    const ignored = new Set<string>();
    let last: { names: string[]; header: Header } | undefined;
    let firstLacking: { line: number; header: Header } | undefined;
    let anyWhole = false;
    eachObject(text, file, (source, line) => {
      const row = parse(source, line);
      const names = Object.keys(row);
      if (names.length === 0) return;
      if (last?.names.length !== names.length || last.names.some((name, at) => name !== names[at])) {
        last = { names, header: matchHeader(names, layout) };
        for (const name of last.header.ignored) ignored.add(name);
      }
      const { header } = last;
      if (header.problem) throw badLine(file, line, header.problem);
      if (header.missing.length === 0) anyWhole = true;
      // Some writers leave out a null. That is an empty number, unless no row at all has one.
      else if (header.missing.every((column) => layout.numeric.includes(column)))
        firstLacking ??= { line, header };
      else throw badLine(file, line, describeMissing(header, layout));
      visit(
        header.places.map((place, at) =>
          place < 0 ? "" : cellOf(row[names[place]!], layout.columns[at]!, line),
        ),
        line,
      );
    });
    if (firstLacking && !anyWhole)
      throw badLine(file, firstLacking.line, describeMissing(firstLacking.header, layout));
    return ignored;
  };
}
