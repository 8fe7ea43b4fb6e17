/** A shorter spelling would match text that has nothing to do with the secret. */
const MIN_FORM_BYTES = 8;

/**
 * The spellings of a value that are searched for. Letter case, base64's two alphabets, white space, backslashes and
 * the zeros of UTF-16 need no spelling of their own: the search sees through them.
 */
export function formsOf(value: string): Buffer[] {
  const bytes = Buffer.from(value);
  const wide = Buffer.from(value, "utf16le");
  const spellings = new Set([
    bytes.toString("hex"),
    ...base64Forms(bytes),
    ...urlForms(value),
    ...jsonForms(value),
    ...partsOf(value),
  ]);
  const others = [...spellings].map((text) => Buffer.from(text));
  return [bytes, wide, Buffer.from(wide).swap16(), ...others.filter((form) => form.length >= MIN_FORM_BYTES)];
}

/** At each of the three places in a group where it can start, the characters that the value alone decides. */
const base64Forms = (bytes: Buffer) =>
  [0, 1, 2].map((lead) =>
    Buffer.concat([Buffer.alloc(lead), bytes])
      .toString("base64")
      .slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3)),
  );

// What is escaped by RFC 3986, Python's quote, encodeURIComponent, a form, and encodeURI.
const URL_ESCAPED = [
  /[^\w.~-]/gu,
  /[^\w.~/-]/gu,
  /[^\w.!~*'()-]/gu,
  /[^\w.*-]/gu,
  /[^\w.!~*'();/?:@&=+$,#-]/gu,
];

const percent = (character: string) => Buffer.from(character).toString("hex").replace(/../g, "%$&");

const urlForms = (value: string) =>
  URL_ESCAPED.map((escaped) => value.replace(escaped, percent)).flatMap((form) => [
    form,
    form.replaceAll("%20", "+"),
  ]);

// Beyond what JSON requires, writers escape all that is not ASCII, or what is special in HTML, or both.
const JSON_ESCAPED = [/[^ -~]/g, /[<>&]/g, /[<>&=']/g, /[^ -~]|[<>&'+`]/g];

const unicodeEscape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

function jsonForms(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  return [json, ...JSON_ESCAPED.map((escaped) => json.replace(escaped, unicodeEscape))];
}

/** What is worth having on its own: half of a long key, or a line of a key file, or the password in an address. */
function partsOf(value: string): string[] {
  const words = value.replace(/\\n/g, "\n").match(/[\w+/=-]{20,}/g) ?? [];
  if (words[0] !== value) return words.filter((word) => /\d/.test(word) && /[a-z]/i.test(word));
  const half = Math.ceil(value.length / 2);
  return half >= 20 ? [value.slice(0, half), value.slice(half)] : [];
}
