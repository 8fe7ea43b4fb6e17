import { type Cited, identifiersIn, MAX_CITED_CHARS, plainLatex } from "./cited";

export interface BibtexEntry {
  type: string;
  fields: Map<string, string>;
}

export const MAX_ENTRIES = 50_000;

const OPENING = /^[ \t]*@([a-z]{1,20})[ \t]*[{(]/gim;
const UNINDEXED_TYPES = /^(?:book|manual|techreport|report|online|software|\w*thesis)$/;
const PLACES = ["journal", "journaltitle", "booktitle", "howpublished", "institution", "school"];

/** Where a value that opens with a brace or a quote ends, or the text does. */
function endOfValue(text: string, start: number): number {
  const quoted = text[start] === '"';
  for (let at = start + 1, depth = 0; at < text.length; at++) {
    const sign = text[at];
    if (sign === "\\") at++;
    else if (depth === 0 && sign === (quoted ? '"' : "}")) return at;
    else if (sign === "{") depth++;
    else if (sign === "}") depth--;
  }
  return text.length;
}

function readFields(body: string, strings: ReadonlyMap<string, string>): Map<string, string> {
  const fields = new Map<string, string>();
  const name = /(?<![\w:-])([\w:-]{1,40})\s{0,40}=/g;
  const piece = /\s{0,40}#?\s{0,40}(?:[{"]|([\w:.-]{1,80}))/y;
  const joined = /\s{0,40}#/y;
  for (let found = name.exec(body); found; found = name.exec(body)) {
    let [value, at] = ["", name.lastIndex];
    do {
      piece.lastIndex = at;
      const [opening, word] = piece.exec(body) ?? [];
      if (!opening) break;
      const from = piece.lastIndex;
      at = word ? from : endOfValue(body, from - 1) + 1;
      if (value.length < MAX_CITED_CHARS)
        value += word ? (strings.get(word.toLowerCase()) ?? word) : body.slice(from, at - 1);
      joined.lastIndex = at;
    } while (joined.test(body));
    fields.set(found[1]!.toLowerCase(), value.slice(0, MAX_CITED_CHARS));
    name.lastIndex = at;
  }
  return fields;
}

/** By key, in lower case. As in BibTeX itself, a broken entry spoils no other, and the first of a key counts. */
export function readBibtex(text: string): Map<string, BibtexEntry> {
  const entries = new Map<string, BibtexEntry>();
  const strings = new Map<string, string>();
  const openings: RegExpExecArray[] = [];
  // One more, at which the last ends.
  for (const opening of text.matchAll(OPENING)) if (openings.push(opening) > MAX_ENTRIES) break;
  openings.slice(0, MAX_ENTRIES).forEach(({ 0: opening, 1: kind = "", index }, at) => {
    const type = kind.toLowerCase();
    const body = text.slice(index + opening.length, openings[at + 1]?.index);
    if (type === "comment" || type === "preamble") return;
    if (type === "string")
      return readFields(body, strings).forEach((value, name) => strings.set(name, value));
    const [head = "", key = ""] = /^\s*([^\s,]{1,200})\s{0,40},/.exec(body) ?? [];
    if (key && !entries.has(key.toLowerCase()))
      entries.set(key.toLowerCase(), { type, fields: readFields(body.slice(head.length), strings) });
  });
  return entries;
}

export function citedOfEntry({ type, fields }: BibtexEntry): Cited {
  const field = (...names: string[]) => plainLatex(names.map((name) => fields.get(name)).find(Boolean) ?? "");
  const authors = field("author", "editor")
    .split(" and ")
    .map((name) => (name === "others" ? "et al" : name.split(/, ?/).reverse().join(" ")));
  const [title, eprint] = [field("title"), field("eprint")];
  const rest = [
    field(...PLACES),
    field("volume"),
    eprint && `arXiv:${eprint}`,
    field("doi"),
    field("url"),
    field("note"),
  ];
  const ids = identifiersIn(rest.join(" "));
  const named = authors.length > 6 ? [...authors.slice(0, 5), "et al"] : authors;
  return {
    text: [named.join(", "), title, field(...PLACES, "publisher"), field("year", "date")]
      .filter(Boolean)
      .join(". "),
    title: title || null,
    authors: authors.join(", "),
    ...ids,
    unindexed: ids.unindexed || UNINDEXED_TYPES.test(type),
  };
}
