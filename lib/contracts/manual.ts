export interface Heading {
  depth: number;
  text: string;
  /** The anchor that GitHub gives it, so that one link serves there and here. */
  id: string;
  /** Counted from 1. */
  line: number;
}

/** A fence is matched whole, so that a comment in it is not taken for a heading. */
const FENCE_OR_HEADING = /^ *(`{3,})[^]*?^ *\1$|^(?<marks>#{1,6}) (?<title>.+)$/gm;

/** For our own Markdown, which Prettier has formatted. */
export function headingsOf(markdown: string): Heading[] {
  const uses = new Map<string, number>();
  return [...markdown.matchAll(FENCE_OR_HEADING)].flatMap(({ groups, index }) => {
    if (!groups?.marks || !groups.title) return [];
    const text = groups.title.replaceAll("`", "");
    const slug = text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    const earlier = uses.get(slug) ?? 0;
    uses.set(slug, earlier + 1);
    const line = markdown.slice(0, index).split("\n").length;
    return { depth: groups.marks.length, text, id: earlier ? `${slug}-${earlier}` : slug, line };
  });
}
