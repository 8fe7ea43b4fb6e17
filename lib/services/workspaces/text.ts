import { isRefusal } from "@/lib/contracts/errors";
import { decodeText } from "@/lib/formats/text";

export const hasUtf16Mark = ([first, second]: Uint8Array) =>
  (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);

/** Null for what is not text. */
export function textOf(bytes: Buffer): { text: string; guessed: boolean } | null {
  if (bytes.includes(0) && !hasUtf16Mark(bytes)) return null;
  try {
    const { text, notice } = decodeText(bytes, "");
    return { text, guessed: notice !== null };
  } catch (error) {
    if (isRefusal(error)) return null;
    throw error;
  }
}

const continuesUtf8 = (byte = 0) => (byte & 0xc0) === 0x80;

/** The nearest place at or before `at` where a character begins. `mark` is the file's first two bytes. */
export function characterStart(bytes: Buffer, at: number, mark: Buffer): number {
  if (hasUtf16Mark(mark)) {
    const even = at - (at % 2);
    const highByte = bytes[mark[0] === 0xff ? even + 1 : even] ?? 0;
    return (highByte & 0xfc) === 0xdc ? even - 2 : even;
  }
  return [0, 1, 2, 3].map((back) => at - back).find((place) => !continuesUtf8(bytes[place])) ?? at;
}
