import type { PaperFinding } from "@/lib/contracts/graders/review";
import { referenceSection, TYPED_LIST } from "../references/lists";

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"), "gm");

/** Every repeat is bounded, or runs to the end of the text, so that no paper makes the search quadratic. */
const LATEX = anyOf(
  TYPED_LIST,
  /\\begin\{(?<block>thebibliography|filecontents|verbatim|lstlisting|minted|tikzpicture|algorithmic|equation|align|gather)\*?\}[^]*?(?:\\end\{\k<block>\*?\}|(?![^]))/,
  /\\(?:[a-zA-Z]{0,9}cite[a-z]{0,9}|[a-zA-Z]{0,4}ref|label|url|includegraphics|[vh]space|texttt|cmidrule|cline|scalebox|rowcolor|cellcolor|color|textcolor|multicolumn|multirow)\*?(?:\([lr]{1,2}\)|\[[^\]]{0,200}\]){0,2}\{[^{}]{0,2000}\}/,
  /\\(?:setlength|addtolength|renewcommand|definecolor|fontsize)(?:\{[^{}]{0,80}\}){1,3}/,
  /(?<![\d.])[\d.]{1,12} ?(?:\\[a-z]{0,12}(?:width|height|skip)|(?:pt|em|ex|cm|mm)\b)|(?<![\d.])[\d.]{1,12}in\b/,
);

const MARKDOWN = anyOf(
  /^ {0,3}(?<fence>```|~~~)[^]*?(?:^ {0,3}\k<fence>|(?![^]))/,
  /<!--[^]*?(?:-->|(?![^]))|<[a-z][^<>\n]{0,300}>|\]\([^()\s]{0,2000}\)|\[[\d ,–-]{1,60}\]/,
  /^#{1,6} {1,3}[\d.]{1,12}|^ {0,12}\d{1,3}[.)] /,
);

const ANYWHERE = anyOf(
  /https?:\/\/\S{1,2000}|\b10\.\d{4,9}\/\S{1,200}|\b\d{4}\.\d{4,5}v\d{1,2}|(?:arXiv|abs)[:/ ]{1,2}\d{4}\.\d{4,5}/,
  /\b\d{4}-\d\d-\d\d\b/,
  /(?:\b(?:Sec(?:tion)?|Tab(?:le)?|Fig(?:ure)?|Eq(?:uation)?|Appendix|Algorithm|Theorem|Lemma|Step|Chapter)s?\.?|§|\\S)[ ~]?\(?\d[\d.]{0,9}/,
  /\b(?:[Vv]ersion|Python|PyTorch|CUDA|LLVM|Linux|Ubuntu|Llama|LLaMA|Qwen|Gemini|Claude|Sonnet|Opus|Haiku)[ ~]\d[\d.]{0,9}/,
);

/** A macro that stands for one number may be a result. The rest of a preamble is layout. */
const RESULT_MACRO = /^\\(?:newcommand|def)\b.*\{\$?-?[\d.,]+(?:\\%)?\$?(?:\\xspace)?\}\s*$/;

const spaces = (text: string) => text.replace(/[^\n]/g, " ");

function withoutPreamble(text: string): string {
  const start = Math.max(0, text.indexOf("\\begin{document}"));
  const kept = (line: string) => (line.length < 200 && RESULT_MACRO.test(line) ? line : spaces(line));
  return text.slice(0, start).split("\n").map(kept).join("\n") + text.slice(start);
}

function withoutReferences(text: string): string {
  const { start, end } = referenceSection(text) ?? { start: 0, end: 0 };
  return text.slice(0, start) + spaces(text.slice(start, end)) + text.slice(end);
}

/** The paper with spaces for whatever holds digits and no result: citations, layout, code, addresses. */
export function blankOut({ format, text }: Pick<PaperFinding, "format" | "text">): string {
  const body =
    format === "latex"
      ? withoutPreamble(text).replace(LATEX, spaces)
      : withoutReferences(text).replace(MARKDOWN, spaces);
  return body.replace(ANYWHERE, spaces);
}
