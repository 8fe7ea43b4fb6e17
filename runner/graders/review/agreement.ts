/** docs/graders/review.md gives the figures that this was chosen by. */
const LEAST_SHARE = 0.8;
const LEAST_COUNT = 10;

/** Labels, keys, lengths and the preamble are not typeset. */
const UNSEEN =
  /^[^]*?\\begin\{document\}|\\(?:label|\w*ref|cite\w*|includegraphics|begin|end|usepackage|bib\w+)\*?(?:\[[^\]]{0,200}\])?\{[^}]{0,500}\}|[\d.]{1,9} ?(?:pt|cm|mm|in|em|ex|\\\w+width)\b|\\[a-z]+/gi;

/** The shares of a source's long words, and of its decimals, that the text of its PDF also has. Null of too few. */
function agreement(source: string, pdf: string): { words: number | null; decimals: number | null } {
  const seen = source.replace(UNSEEN, " ").toLowerCase();
  // Typesetting breaks words at line ends, and spaces the digits of formulas.
  const typeset = pdf.toLowerCase().replace(/[\s-]+/g, "");
  const shareOf = (pattern: RegExp) => {
    const wanted = [...new Set(seen.match(pattern))].slice(0, 2000);
    return wanted.length < LEAST_COUNT
      ? null
      : wanted.filter((one) => typeset.includes(one)).length / wanted.length;
  };
  return { words: shareOf(/[a-z]{6,}/g), decimals: shareOf(/\d{1,9}\.\d{1,9}/g) };
}

/** How a PDF differs from the source that it should have been made from, if it does. */
export function differenceOf(source: string, pdf: string): string | null {
  const lacking = Object.entries(agreement(source, pdf))
    .filter(([, share]) => share !== null && share < LEAST_SHARE)
    .map(([what, share]) => `${Math.round((1 - share!) * 100)}% of the source's ${what}`);
  return lacking.length > 0 ? `it lacks ${lacking.join(" and ")}` : null;
}
