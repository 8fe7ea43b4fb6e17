import { isUtf8 } from "node:buffer";
import { Denial, invalid } from "./denial";
import { isObject, type Json } from "./json";
import { LIMITS } from "./limits";

const [QUOTE, COMMA, COLON, BACKSLASH] = [0x22, 0x2c, 0x3a, 0x5c];

/** Writing a long conversation out again would be half of the gateway's time. */
const CONVERSATIONS = ["messages", "input"];
const asSent = new WeakMap<object, Buffer>();

/** Applies the limits before anything is built. Gives the count of all keys, and the top level's values. */
function outline(bytes: Buffer): { keys: number; members: Buffer[] } {
  const members: Buffer[] = [];
  let keys = 0;
  let values = 0;
  let depth = 0;
  let start = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at]!;
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === COLON) {
      keys++;
      if (depth === 1) start = at + 1;
    } else if (byte === 0x5b || byte === 0x7b) {
      values++;
      if (++depth > LIMITS.requestDepth)
        throw invalid(`A request may be nested at most ${LIMITS.requestDepth} deep.`);
    } else if (byte === COMMA || byte === 0x5d || byte === 0x7d) {
      if (depth === 1 && start > 0 && members.length <= LIMITS.requestFields)
        members.push(bytes.subarray(start, at));
      if (byte === COMMA) values++;
      else depth--;
    }
  }
  if (values > LIMITS.requestValues || members.length > LIMITS.requestFields) {
    const most = `${LIMITS.requestFields} fields, and ${LIMITS.requestValues} JSON values in all`;
    throw new Denial(413, "request_too_large", `A request may have at most ${most}.`);
  }
  return { keys, members };
}

export function eachObject(value: unknown, visit: (object: Json) => void): void {
  if (typeof value !== "object" || value === null) return;
  if (isObject(value)) visit(value);
  for (const inner of Object.values(value)) eachObject(inner, visit);
}

/** To change the conversation in the result, replace its list: a change within the list is not sent. */
export function parseBody(bytes: Buffer): Json {
  const { keys, members } = outline(bytes);
  let body: unknown;
  try {
    body = JSON.parse(bytes.toString());
  } catch {
    throw invalid("The request is not JSON.");
  }
  if (!isObject(body)) throw invalid("The request must be a JSON object.");
  const names = Object.keys(body);
  // Servers written in Go take "Model" for "model".
  const odd = names.find((name) => /^(model|n|max_\w+)$/iu.test(name) && /[^a-z_]/.test(name));
  if (odd) throw invalid(`The field ${JSON.stringify(odd.slice(0, 60))} must be in lower case.`);

  let kept = 0;
  eachObject(body, (object) => (kept += Object.keys(object).length));
  // Bytes are sent on only if they have one reading. A name that is a number would be out of its order.
  if (kept !== keys || !isUtf8(bytes) || /^\d/.test(names[0] ?? "")) return body;
  for (const name of CONVERSATIONS) {
    const list = body[name];
    if (Array.isArray(list)) asSent.set(list, members[names.indexOf(name)]!);
  }
  return body;
}

/** The provider gets what the gateway read, so a key that is given twice cannot deceive. */
export function serialize(body: Json): Buffer {
  const members = Object.entries(body).filter(([, value]) => value !== undefined);
  const pieces = members.flatMap(([name, value], index) => [
    Buffer.from(`${index > 0 ? "," : ""}${JSON.stringify(name)}:`),
    (Array.isArray(value) && asSent.get(value)) || Buffer.from(JSON.stringify(value)),
  ]);
  return Buffer.concat([Buffer.from("{"), ...pieces, Buffer.from("}")]);
}
