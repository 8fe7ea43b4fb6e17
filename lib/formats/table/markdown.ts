const isRule = (line: string) => line.includes("|") && line.includes("-") && /^[\s|:-]+$/.test(line);

const withoutMarkup = (cell: string) =>
  cell
    .replace(/<sup>[^<]{0,20}<\/sup>|<\/?(?:b|i|u|em|strong|ins)>/gi, "")
    .replace(/\[([^[\]]*)]\([^()]*\)/g, "$1")
    .replace(/\$?\\(pm|uparrow|downarrow)\$?/g, (_, name) => ({ pm: "±", uparrow: "↑" })[name as "pm"] ?? "↓")
    .replace(/\\([|_*])|[*`$]|(?<![\p{L}\p{N}_])_{1,3}|_{1,3}(?![\p{L}\p{N}_])/gu, "$1")
    .replace(/<br ?\/?>|&nbsp;|\s/gi, " ")
    .trim();

/** A Markdown table as tab-separated text, line for line and without the prose around it. Other text only loses code fences. */
export function markdownAsTabs(text: string): string {
  const lines = text.split("\n").map((line) => (line.startsWith("```") ? "" : line));
  if (!lines.some(isRule) && !lines.every((line) => /^\s*(\||$)/.test(line))) return lines.join("\n");
  // Its header is the line above its rule.
  const start = lines.findIndex(isRule) - 1;
  const asTabs = (line: string) =>
    line
      .trim()
      .replace(/^\||(?<!\\)\|$/g, "")
      .split(/(?<!\\)\|/)
      .map((cell) => `"${withoutMarkup(cell).replaceAll('"', '""')}"`)
      .join("\t");
  return lines
    .map((line, at) => (at >= start && line.includes("|") && !isRule(line) ? asTabs(line) : ""))
    .join("\n");
}
