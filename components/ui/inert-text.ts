// Control characters but for tab and line feed, and the marks that reorder the text around them.
const UNSEEN = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029]/gu;

function standIn(mark: string): string {
  const code = mark.charCodeAt(0);
  if (code < 0x20) return String.fromCharCode(0x2400 + code);
  return `⟨U+${code.toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** For what an agent wrote: each character that would act instead of showing is replaced by a sign for it. */
export const inertText = (text: string) => text.replaceAll("\r\n", "\n").replace(UNSEEN, standIn);
