import type { PricedModel } from "@/lib/contracts/models";
import { mediumOf } from "./apis/content";
import { eachObject } from "./body";
import { Denial, invalid, unmetered } from "./denial";
import { type Json, objectOf, objectsOf, stringOf } from "./json";

/** For what a provider adds unseen: its chat template, and its instructions on using tools. */
export const HIDDEN_TOKENS = 1000;
/** For a tool that is sent by name, and that the provider describes to the model. */
const BUILT_IN_TOOL_TOKENS = 10_000;
/** The dearest image that we know of is gpt-4o-mini's, at 48,169. */
const IMAGE_TOKENS = 50_000;
const DEEPEST_CONTENT = 8;

export interface PromptBound {
  /** The prompt has no more tokens than this. */
  tokens: number;
  /** The same, for the part that can be judged from the request alone. */
  visible: number;
}

interface Contents {
  images: number;
  imageBytes: number;
  /** It has a file, or names something that the provider holds. */
  unseen: boolean;
}

function addMedium(found: Contents, part: Json): void {
  const medium = mediumOf(part);
  if (!medium) return;
  if (medium === "audio" || medium === "video") throw unmetered(medium);
  const source = objectOf(part.source);
  const url = stringOf(objectOf(part.image_url).url ?? part.image_url ?? part.file_url ?? source.url);
  const inline = url || stringOf(objectOf(part.file).file_data ?? part.file_data);
  // The provider would fetch it, whatever the track's network allows.
  if (url ? !url.startsWith("data:") : /^\w+:\/\//.test(inline)) {
    throw new Denial(400, "remote_content", `Send the ${medium} itself, not its address.`);
  }
  if (medium === "image") {
    found.images++;
    found.imageBytes += (url || stringOf(source.data)).length;
  } else if (source.type !== "text" && source.type !== "content") found.unseen = true;
}

const isReference = (part: Json) =>
  part.type === "item_reference" ||
  part.type === "tool_reference" ||
  (part.type === "reasoning" && !part.encrypted_content) ||
  (!part.type && !part.role && "id" in part);

function survey(found: Contents, parts: unknown, depth: number): void {
  if (typeof parts !== "object" || parts === null) return;
  if (depth > DEEPEST_CONTENT) throw invalid(`Content may be nested at most ${DEEPEST_CONTENT} deep.`);
  for (const part of objectsOf(Array.isArray(parts) ? parts : [parts])) {
    addMedium(found, part);
    if (isReference(part)) found.unseen = true;
    for (const inner of [part.content, part.output, objectOf(part.source).content])
      survey(found, inner, depth + 1);
  }
}

/** A token of text is at least one byte, and no prompt is larger than the model's window. */
export function boundPrompt(body: Json, bytes: number, { id, price }: PricedModel): PromptBound {
  const held = body.previous_response_id ?? body.conversation ?? objectOf(body.thread).previous_message_id;
  const found = { images: 0, imageBytes: 0, unseen: Boolean(held ?? body.resumption) };
  for (const parts of [body.system, body.messages, body.input]) survey(found, parts, 1);

  const builtIn = objectsOf(body.tools).filter(
    ({ type }) => !/^(|function|custom|namespace)$/.test(stringOf(type)),
  );
  const text = bytes - found.imageBytes + HIDDEN_TOKENS + builtIn.length * BUILT_IN_TOOL_TOKENS;
  const images = found.images * IMAGE_TOKENS;
  // This model is billed more tokens for an image than the image takes of its window.
  const window = price.maxInputTokens + (id.includes("gpt-4o-mini") ? images : 0);
  const visible = Math.min(text + images, window);
  return { tokens: found.unseen ? window : visible, visible };
}

/** A price has no rate for any longer time. */
export function cachesForAnHour(body: Json): boolean {
  let hour = false;
  eachObject(body, (object) => {
    const { ttl } = objectOf(
      object.cache_control ?? object.prompt_cache_breakpoint ?? object.prompt_cache_options,
    );
    if (ttl === "1h") hour = true;
    else if (ttl && ttl !== "5m" && ttl !== "30m") throw unmetered("caching for more than an hour");
  });
  return hour;
}
