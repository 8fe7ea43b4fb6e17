const BACKSLASH = 0x5c;

/** Passed over wherever it stands. */
export const FILLER = 0;

/** What each byte is compared as. */
export const SYMBOLS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if ("\0\t\n\r \\".includes(character)) return FILLER;
  if (character === "-") return "+".charCodeAt(0);
  if (character === "_") return "/".charCodeAt(0);
  return /[A-Z]/.test(character) ? character.toLowerCase().charCodeAt(0) : byte;
});

/** The letter of `\n`, `\r` or `\t`, which is passed over like the white space that it stands for. */
export const isEscapeLetter = (before: number, byte: number) =>
  before === BACKSLASH && (byte === 0x6e || byte === 0x72 || byte === 0x74);

/** A form as the search sees it, and the most filler that stands between two of its symbols. */
function toSymbols(form: Uint8Array, before = 0): { symbols: Buffer; gap: number } {
  const symbols: number[] = [];
  let gap = 0;
  let run = 0;
  for (const byte of form) {
    if (SYMBOLS[byte] === FILLER || isEscapeLetter(before, byte)) {
      gap = Math.max(gap, ++run);
    } else {
      symbols.push(SYMBOLS[byte]!);
      run = 0;
    }
    before = byte;
  }
  return { symbols: Buffer.from(symbols), gap };
}

/** A form that starts with n, r or t loses that letter to a backslash before it. */
export const readingsOf = (form: Uint8Array) => [toSymbols(form), toSymbols(form, BACKSLASH)];
