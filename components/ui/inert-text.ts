// Control characters but for tab and line feed, and the marks that reorder the text around them.
const UNSEEN = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029]/gu;

const standIn = (mark: string) => `⟨U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`;

/** For what an agent wrote: each character that would act instead of showing is replaced by a sign for it. */
export const inertText = (text: string) => text.replaceAll("\r\n", "\n").replace(UNSEEN, standIn);
