import { LIGHT } from "@/lib/exports/palette";
import { textWidth } from "@/lib/exports/text-width";
import { own } from "@/lib/scoring/run";

export const FONT = "Helvetica, Arial, sans-serif";

/** The light theme, whichever the reader uses: a saved chart is bound for a paper or a slide. */
export const COLOURS = LIGHT;

export interface Drawing {
  element: Element;
  width: number;
  height: number;
}

type Attributes = Record<string, string | number>;

export function element(name: string, attributes: Attributes, ...children: (Node | string)[]): Element {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

export const at = (x: number, y: number, ...children: Node[]) =>
  element("g", { transform: `translate(${x} ${y})` }, ...children);

export const labelWidth = (text: string) => Math.ceil(textWidth(text, 12));

const ONLY_FOR_PAGES = /^(class|style|cursor|tabindex|role|focusable|id|name|clip-path|aria-.*|data-.*)$/;

/** What a live drawing holds, free of the page: colours resolved, and shares of `width` made lengths. */
export function copyOf(svg: Element, width = 0): Node[] {
  const copy = svg.cloneNode(true) as Element;
  for (const unused of copy.querySelectorAll("defs, desc, :scope > title")) unused.remove();
  for (const each of copy.querySelectorAll("*")) {
    for (const { name, value } of [...each.attributes]) {
      const colour = /^var\(--color-(\w+)\)$/.exec(value)?.[1];
      if (ONLY_FOR_PAGES.test(name)) each.removeAttribute(name);
      else if (colour) each.setAttribute(name, own(COLOURS, colour) ?? COLOURS.ink);
      else if (/^-?[\d.]+%$/.test(value)) {
        each.setAttribute(name, ((parseFloat(value) * width) / 100).toFixed(1));
      }
    }
  }
  for (const link of copy.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  // Drawing programs lack `paint-order`, and would paint a halo over its letters.
  for (const text of copy.querySelectorAll("text[paint-order]")) {
    const halo = text.cloneNode(true) as Element;
    halo.setAttribute("fill", COLOURS.card);
    text.before(halo);
    text.removeAttribute("stroke");
  }
  return [...copy.childNodes];
}
