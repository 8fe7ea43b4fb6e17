import { withoutControls } from "./wording";

/** XML or HTML that is already safe. Anything else that goes into `markup` is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | null | undefined | readonly Part[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function write(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === "string") return withoutControls(part).replace(/[&<>"]/g, (found) => ENTITIES[found]!);
  if (typeof part === "number") return String(Number(part.toFixed(2)));
  return part ? part.map(write).join("") : "";
}

/** Numbers are taken for coordinates, and rounded. Attributes must be in double quotes. */
export const markup = (fixed: TemplateStringsArray, ...parts: Part[]) =>
  new Markup(fixed.map((text, index) => text + write(parts[index])).join(""));
