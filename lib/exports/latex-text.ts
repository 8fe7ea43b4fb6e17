import { withoutControls } from "./wording";

const pairs = (characters: string, names: string, write: (name: string) => string) =>
  names.split(" ").map((name, index): [string, string] => [characters[index]!, write(name)]);

const GREEK = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega`;

// Only what LaTeX has with no package, in any font encoding.
const SPELLINGS = new Map([
  ...[..."#$%&_"].map((character): [string, string] => [character, `\\${character}`]),
  // At the start of a row, these would be read as arguments of the line break before them.
  ...[..."[]*"].map((character): [string, string] => [character, `{${character}}`]),
  // Braces are among these because BibTeX counts one even after a backslash.
  ...pairs(
    "{}\\~^<>|`",
    "braceleft braceright backslash asciitilde asciicircum less greater bar quoteleft",
    (name) => `\\text${name}{}`,
  ),
  ...pairs("ßæÆœŒøØłŁı…†§", "ss ae AE oe OE o O l L i dots dag S", (name) => `\\${name}{}`),
  ...pairs("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", GREEK, (name) => `$\\${name}$`),
  ...pairs("×±·≤≥≈→µ", "times pm cdot leq geq approx to mu", (name) => `$\\${name}$`),
  ...pairs("–—‘’“”\u00a0−²³", "-- --- ` ' `` '' ~ $-$ $^2$ $^3$", (spelling) => spelling),
  ['"', "\\texttt{\\char34}"],
]);

const ACCENTS = new Map(
  pairs(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
    "` ' ^ ~ = u . \" r H v d c",
    (name) => `\\${name}`,
  ),
);

function accented(character: string): string | null {
  const [letter = "", mark = "", ...more] = character.normalize("NFD");
  const accent = ACCENTS.get(mark);
  if (!accent || more.length > 0 || !/[a-z]/i.test(letter)) return null;
  return `${accent}{${letter === "i" && !"\u0323\u0327".includes(mark) ? "\\i" : letter}}`;
}

/** XeTeX and LuaTeX set the character itself. pdfTeX would stop at it, so it gets a stand-in. */
function byEngine(character: string): string {
  const letter = /^[a-z]/i.exec(character.normalize("NFD"))?.[0];
  const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
  return `{\\ifdefined\\Umathcode ${character}\\else ${letter ?? `{\\tiny U+${code}}\\allowbreak`}\\fi}`;
}

/** Any text, written so that LaTeX prints it and obeys none of it. */
export function latexText(text: string): string {
  return withoutControls(text)
    .normalize("NFC")
    .replace(/\p{Cf}|\p{Variation_Selector}/gu, "")
    .replace(/-(?=-)|[^a-zA-Z0-9 .,:;!?'()/@+=-]/gu, (character) =>
      character === "-" ? "-{}" : (SPELLINGS.get(character) ?? accented(character) ?? byEngine(character)),
    );
}
