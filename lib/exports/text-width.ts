// A drawing is made with no font at hand. These are Helvetica's widths in ems, by class and rounded up.
const WIDTHS: [RegExp, number][] = [
  [/[\p{M}\p{Cf}]/u, 0],
  [/[ijlI.,:;'!|/ ft[\]]/, 0.28],
  [/[r()"-]/, 0.35],
  [/[mwMW%@]/, 0.95],
  [/[A-Z&]/, 0.72],
  [/\p{ASCII}|[–−†·]/u, 0.57],
  [/[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}]/u, 0.72],
  [/\p{Extended_Pictographic}/u, 1.3],
];

const widthOf = (character: string) => WIDTHS.find(([kind]) => kind.test(character))?.[1] ?? 1;

export const textWidth = (text: string, size: number) =>
  size * [...text].reduce((sum, character) => sum + widthOf(character), 0);

/** Cuts out the middle, since names that are alike mostly differ at their ends. */
export function shorten(text: string, size: number, width: number): string {
  if (textWidth(text, size) <= width) return text;
  const take = (characters: string[], room: number) => {
    const over = characters.findIndex((character) => (room -= size * widthOf(character)) < 0);
    return characters.slice(0, over);
  };
  const room = width - size;
  const end = take([...text].reverse(), room * 0.4).reverse();
  return [...take([...text], room * 0.6), "…", ...end].join("");
}

export function wrap(text: string, size: number, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(shorten(word, size, width));
  }
  return lines;
}
