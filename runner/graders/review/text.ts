import { isRefusal } from "@/lib/contracts/errors";
import { decodeText } from "@/lib/formats/text";
import { storable } from "../../attempt/logs";
import type { FolderView } from "../../files/folder-view";

/** The beginning of a text file. Null if there is no such file, or it is not text. */
export async function readText(view: FolderView, name: string, maxBytes: number): Promise<string | null> {
  const bytes = await view.read(name, maxBytes);
  if (!bytes) return null;
  try {
    // A cut within a letter would have all the rest read as another encoding.
    const whole = bytes.length < maxBytes ? bytes : Buffer.from(bytes.toString());
    return decodeText(whole, name).text;
  } catch (error) {
    if (isRefusal(error)) return null;
    throw error;
  }
}

/** JSON writes most control characters in six bytes, so a long text of them would not fit a message. */
export const sendable = (text: string, maxChars: number) =>
  storable(text, maxChars).replace(/(?![\t\n\f\r])\p{Cc}/gu, "\uFFFD");

export const oneLine = (text: string, maxChars: number) =>
  storable(text.replace(/[\s\p{Cc}\p{Cf}]+/gu, " ").trim(), maxChars).trim();
