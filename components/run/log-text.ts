import stripAnsi from "strip-ansi";

// Control characters but for tab and line feed, and the marks that reorder the text around them.
const HIDDEN = /[^\P{Cc}\t\n]|\p{Bidi_Control}/gu;

/** Of a line that redraws itself, as a progress bar does, only the last state is kept. */
export function plainText(text: string): string {
  return stripAnsi(text)
    .split("\n")
    .map((line) => line.split("\r").findLast((state) => state !== "") ?? "")
    .join("\n")
    .replace(HIDDEN, "");
}
