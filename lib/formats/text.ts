import { Refusal } from "@/lib/contracts/errors";

// Node 20's own "windows-1252" decoder is really Latin-1, which differs from 0x80 to 0x9f.
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

export interface DecodedText {
  /** With no byte-order mark, and `\n` for every kind of line end. */
  text: string;
  /** Set if the encoding had to be guessed. */
  notice: string | null;
}

/** Reads UTF-8 or UTF-16, with or without a byte-order mark, and anything else as Windows-1252. */
export function decodeText(bytes: Uint8Array, fileName: string): DecodedText {
  const utf16 = utf16Encoding(bytes);
  const unicode = decodeStrictly(bytes, utf16 ?? "utf-8");
  const guessed = unicode === null;
  if (guessed && utf16) throw notText(fileName);
  const text = unicode ?? decodeWindows1252(bytes);

  if (text.includes("\0")) throw notText(fileName);
  return {
    text: text.replace(/^\uFEFF+/, "").replace(/\r+\n|\r+/g, normalizeLineEnd),
    notice: guessed
      ? `${fileName} is not UTF-8, so it was read as Windows-1252. If letters look wrong, save it as UTF-8.`
      : null,
  };
}

// A file converted to CRLF twice ends its lines in CR CR LF.
const normalizeLineEnd = (end: string) => (end.endsWith("\n") ? "\n" : "\n".repeat(end.length));

function utf16Encoding([first, second]: Uint8Array): "utf-16le" | "utf-16be" | null {
  if (second === undefined) return null;
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  // With no mark, the zero half of an opening ASCII character tells the order.
  if (second === 0) return "utf-16le";
  return first === 0 ? "utf-16be" : null;
}

function decodeStrictly(bytes: Uint8Array, encoding: string): string | null {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

function decodeWindows1252(bytes: Uint8Array): string {
  return new TextDecoder("windows-1252")
    .decode(bytes)
    .replace(/^\xef\xbb\xbf/, "")
    .replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252.charAt(character.charCodeAt(0) - 0x80));
}

const notText = (fileName: string) =>
  new Refusal("invalid", `${fileName} is not a text file. Save it as plain text, in UTF-8.`);
