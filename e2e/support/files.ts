import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

/** Content that is not text is written as JSON. Gives the folder. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}
