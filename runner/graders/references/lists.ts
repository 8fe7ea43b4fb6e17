import { type Cited, MAX_CITED_CHARS } from "./cited";
import { citedOfBibitem, citedOfText } from "./items";

const HEADING = /^[# *]{0,9}(?:\d{1,2}\.? )?(?:references|bibliography|works cited)[ *:#]{0,9}$/gim;
const NEXT_HEADING = /^(?:#{1,6} |(?:[A-Z] )?Appendi(?:x|ces)\b)/m;
const MARKER = /^ {0,3}(?:[-*+] (?:\[[^\]\n]{1,20}\] )?|\d{1,3}[.)] |\[[^\]\n]{1,40}\]:? )/m;

/** Of a paper in Markdown or plain text: where its list of references is, without the heading. */
export function referenceSection(text: string): { start: number; end: number } | null {
  const heading = [...text.matchAll(HEADING)].at(-1);
  if (!heading) return null;
  const start = heading.index + heading[0].length;
  const length = text.slice(start).search(NEXT_HEADING);
  return { start, end: length < 0 ? text.length : start + length };
}

function plainMarkdown(item: string): string {
  const addresses: string[] = [];
  const text = item
    .slice(0, MAX_CITED_CHARS)
    .replace(/\[([^[\]]{1,400})\]\((\S{1,500})\)/g, (_, label: string, address: string) => {
      addresses.push(address);
      return label;
    })
    .replace(/[*`<>]|(?<![\w/])_|_(?![\w/])/g, "");
  return [text, ...addresses].join(" ");
}

/** The items of that list: those with a bullet or a number, or else its paragraphs, or else its lines. */
export function listedReferences(text: string): (() => Cited)[] {
  const section = referenceSection(text);
  const list = section ? text.slice(section.start, section.end).trim() : "";
  const items = MARKER.test(list)
    ? list.split(MARKER).slice(1)
    : list.split(/\n[ \t]*\n/.test(list) ? /\n[ \t]*\n/ : "\n");
  return items.filter((item) => /\p{L}/u.test(item)).map((item) => () => citedOfText(plainMarkdown(item)));
}

/** A list that is typed under a heading of LaTeX, with no `\bibitem`. */
export const TYPED_LIST = /\\section\*?\{(?:References|Bibliography)\}[^]*?(?=\\section|\\appendix|(?![^]))/;

export function typedReferences(latex: string): (() => Cited)[] {
  const [, ...items] = (TYPED_LIST.exec(latex)?.[0] ?? "").split(/\\item\b(?:\[.{0,80}?\]+\}?\]?)?/);
  return items.map((item) => () => citedOfBibitem(item.split("\\end{")[0] ?? ""));
}
