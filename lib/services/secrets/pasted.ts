import { Refusal } from "@/lib/contracts/errors";
import {
  isReservedName,
  MAX_SECRET_BYTES,
  MIN_SECRET_CHARS,
  secretNameSchema,
} from "@/lib/contracts/secrets";

const INVISIBLE = /[\s\p{Cf}]/u;

/** No message here quotes what was sent: a key may have been put in the place of its name. */
export function checkSecretName(name: string): void {
  if (!secretNameSchema.safeParse(name).success) {
    throw new Refusal(
      "invalid",
      "A secret's name must be a variable name of at most 64 characters, such as OPENAI_API_KEY.",
    );
  }
  if (isReservedName(name))
    throw new Refusal("invalid", "That name is kept for a variable that the runner sets. Choose another.");
}

/** The value, less what pasting it or saving it in a file adds. */
export function readPasted(name: string, pasted: string): { value: string; notices: string[] } {
  const notices: string[] = [];
  let value = trim(pasted).replace(/\r+\n?/g, "\n");

  const assignment = new RegExp(`^(export )?${name} ?= ?(?=[^\\n]+$)`).exec(value);
  if (assignment) {
    value = trim(value.slice(assignment[0].length));
    notices.push(`The value began with ${name}=, which was left out.`);
  }
  if (/^("[^"]*"|'[^']*'|“[^“”]*”)$/.test(value)) {
    value = trim(value.slice(1, -1));
    notices.push("The quotation marks around the value were left out.");
  }

  const fault = faultOf(name, value);
  if (fault) throw new Refusal("invalid", `The value ${fault}`);
  return { value, notices };
}

function trim(text: string): string {
  const characters = [...text];
  const shows = (character: string) => !INVISIBLE.test(character);
  return characters.slice(characters.findIndex(shows), characters.findLastIndex(shows) + 1).join("");
}

function faultOf(name: string, value: string): string | null {
  if (value === "") return "is empty.";
  if (Buffer.byteLength(value) > MAX_SECRET_BYTES) return `may be at most ${MAX_SECRET_BYTES / 1024} KiB.`;
  if (/[^\P{Cc}\n\t]|\p{Cs}/u.test(value)) return "holds control characters. Store a binary key as base64.";
  if (value.replace(/\\[nrt]|[\s\\]/g, "").length < MIN_SECRET_CHARS)
    return `has fewer than ${MIN_SECRET_CHARS} characters, too few to be told from ordinary text and scrubbed from logs.`;
  if (name.endsWith("_API_KEY") && /[^!-~]/.test(value))
    return "holds a space, a line break or a character that no API key has. Copy the key again, whole and alone.";
  return null;
}
