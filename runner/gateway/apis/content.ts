import { type Json, objectsOf, stringOf } from "../json";

export function mediumOf(part: Json): "image" | "audio" | "video" | "file" | null {
  const type = stringOf(part.type);
  if (/image|screenshot/.test(type) || part.image_url) return "image";
  if (type.includes("audio") || part.audio_url || part.input_audio) return "audio";
  if (type.includes("video") || part.video_url) return "video";
  return ["file", "input_file", "document", "container_upload"].includes(type) ? "file" : null;
}

/** A message's content in any of the APIs: text, or a list of parts. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  return objectsOf([content].flat())
    .map((part) => {
      const medium = mediumOf(part);
      return medium ? `[${medium}]` : stringOf(part.text ?? part.refusal);
    })
    .filter(Boolean)
    .join("\n");
}

export const joinTexts = (first: string, second: string) => [first, second].filter(Boolean).join("\n");

export const plainRole = (role: unknown) => (role === "system" || role === "developer" ? "system" : "user");
