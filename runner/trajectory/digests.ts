import { createHash } from "node:crypto";
import type { ModelMessage } from "../gateway/exchange";

export const digest = (text: string) => createHash("sha256").update(text).digest("base64url").slice(0, 16);

/** Of a reply, it covers only what survives being sent back: clients drop reasoning, and reformat arguments. */
export function digestOf(message: ModelMessage): string {
  if (message.role === "tool") return digest(`tool ${message.callId} ${message.text}`);
  if (message.role !== "assistant") return digest(`${message.role} ${message.text}`);
  const calls = message.toolCalls.map(({ id, name }) => `${id} ${name}`).join();
  return digest(`assistant ${calls} ${message.text.replace(/\s+/g, "")}`);
}

/** For each place in a list of digests, one for all that come before it. The last is for the whole list. */
export function prefixesOf(digests: string[]): string[] {
  const prefixes = [""];
  for (const next of digests) prefixes.push(digest(prefixes.at(-1) + next));
  return prefixes;
}
